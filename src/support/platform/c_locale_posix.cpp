#include <clocale>

#include "support/platform/c_locale.h"

#ifdef __APPLE__
#include <xlocale.h>
#endif

namespace hlsl2x {

CLocale::CLocale()
    : locale_(newlocale(LC_ALL_MASK, "C", nullptr)), previous_(uselocale(static_cast<locale_t>(locale_))) {}

CLocale::~CLocale() {
  uselocale(static_cast<locale_t>(previous_));
  if (locale_) freelocale(static_cast<locale_t>(locale_));
}

}  // namespace hlsl2x
