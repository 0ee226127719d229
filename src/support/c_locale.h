#pragma once

#include <clocale>

namespace hlsl2x {

/// While it lives, the C library reads and writes this thread's numbers with a decimal point, whatever locale the
/// application has set. LLVM's formatting and its JSON go through the C library.
class CLocale {
 public:
  CLocale() = default;
  CLocale(const CLocale&) = delete;
  CLocale& operator=(const CLocale&) = delete;
  ~CLocale() {
    uselocale(previous_);
    if (locale_) freelocale(locale_);
  }

 private:
  locale_t locale_ = newlocale(LC_ALL_MASK, "C", nullptr);
  locale_t previous_ = uselocale(locale_);
};

}  // namespace hlsl2x
