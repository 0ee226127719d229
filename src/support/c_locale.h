#pragma once

#include "support/platform/c_locale.h"  // IWYU pragma: export
