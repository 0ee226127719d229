// A sanitizer has its own report.
#ifndef HLSL2X_SANITIZED
#include <cstdlib>

#include <gtest/gtest.h>

#include "support/platform/process.h"
#include "support/platform/threads.h"

namespace hlsl2x::platform {
namespace {

constexpr int kStatus = 3;

void crashOnAThread(void (*crash)()) {
  catchCrashes("our report", kStatus);
  runOnThreads(1, crash);
}

int descend(const volatile char* outer) {
  volatile char frame[4096] = {outer[0]};
  return frame[1] != 0 ? 0 : descend(frame) + frame[2];
}

TEST(CrashDeathTest, OfEachKindIsReported) {
  const auto reported = testing::ExitedWithCode(kStatus);
  static int* volatile nowhere = nullptr;
  EXPECT_EXIT(crashOnAThread([] { *nowhere = 1; }), reported, "our report");
  EXPECT_EXIT(crashOnAThread([] { std::abort(); }), reported, "our report");
  EXPECT_EXIT(crashOnAThread([] { descend(""); }), reported, "our report");
}

}  // namespace
}  // namespace hlsl2x::platform
#endif
