#include <clocale>
#include <string_view>

#include "support/platform/c_locale.h"

namespace hlsl2x {

CLocale::CLocale() {
  const char* name = std::setlocale(LC_NUMERIC, nullptr);
  if (!name || std::string_view(name) == "C") return;
  previous_ = name;
  previousMode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  // msvcrt.dll has one locale for all threads, which is the application's to set.
  if (previousMode_ == -1)
    previous_.clear();
  else
    std::setlocale(LC_NUMERIC, "C");
}

CLocale::~CLocale() {
  if (previous_.empty()) return;
  std::setlocale(LC_NUMERIC, previous_.c_str());
  _configthreadlocale(previousMode_);
}

}  // namespace hlsl2x
