#pragma once

#include "support/platform/deferred_start.h"  // IWYU pragma: export
