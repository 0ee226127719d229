#pragma once

#include <cstdlib>

#include <gtest/gtest.h>

#include "tests/support/paths.h"

/// Leaves a test that needs a tool which the README's set-up does not install. `.ci/run` installs every one and sets
/// HLSL2X_REQUIRE_TOOLS, so there the test fails. Elsewhere it is skipped, and the end of the run says so.
#define REQUIRE_TOOL(isThere, name)                                                        \
  do {                                                                                     \
    if (isThere) break;                                                                    \
    if (std::getenv("HLSL2X_REQUIRE_TOOLS") != nullptr) FAIL() << (name) << " is missing"; \
    GTEST_SKIP() << (name) << " is missing";                                               \
  } while (false)

/// Leaves a test of something that Windows lacks. The end of the run lists it.
#define NOT_ON_WINDOWS(needs) \
  if (::hlsl2x::test::kOnWindows) GTEST_SKIP() << "it needs " needs

/// Likewise, under wine or qemu.
#define NOT_EMULATED(needs) \
  if (::hlsl2x::test::kEmulated) GTEST_SKIP() << "it needs " needs
