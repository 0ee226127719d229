#include "support/platform/stack.h"

#include <memory>
#include <stdexcept>

#include <gtest/gtest.h>

#include "driver/workers.h"
#include "support/platform/stack_switch.h"

namespace hlsl2x::test {
namespace {

constexpr size_t kFrameBytes = 4096;
/// Enough levels to fill several stacks.
constexpr int kLevels = 3 * platform::kStackBytes / kFrameBytes;

/// Returns what cannot be copied, and throws at the bottom if asked.
std::unique_ptr<int> countDown(int levels, bool throws) {
  HLSL2X_ENSURE_STACK(countDown(levels, throws));
  volatile char frame[kFrameBytes];
  frame[0] = 1;
  if (levels == 0) return throws ? throw std::range_error("at the bottom") : std::make_unique<int>(0);
  std::unique_ptr<int> count = countDown(levels - 1, throws);
  *count += frame[0];
  return count;
}

TEST(Stack, GrowsAndPassesOnResultsAndExceptions) {
  const auto work = [] {
    const uintptr_t mark = platform::lowStackMark;
    EXPECT_EQ(*countDown(kLevels, false), kLevels);
    EXPECT_THROW(countDown(kLevels, true), std::range_error);
    EXPECT_EQ(platform::lowStackMark, mark);
  };
  driver::runInPlace(work);
  driver::runOnWorker(work);
  EXPECT_EQ(platform::lowStackMark, 0U);
}

TEST(Stack, HasTheRoomThatALibraryAsksFor) {
  size_t room = 0;
  driver::runInPlace([&] {
    platform::runWithStack(3 * platform::kStackBytes,
                           [&] { room = platform::stackPosition() - platform::lowStackMark; });
  });
  EXPECT_GE(room, 3 * platform::kStackBytes);
}

}  // namespace
}  // namespace hlsl2x::test
