#include "support/platform/threads.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <thread>

#include <llvm/Support/Threading.h>

#include "support/platform/c_locale.h"
#include "support/platform/process.h"
#include "support/platform/stack.h"
#include "support/platform/stack_switch.h"

namespace hlsl2x::platform {

uintptr_t threadIdentity() { return std::hash<std::thread::id>()(std::this_thread::get_id()); }

void sleepFor(std::chrono::nanoseconds time) { std::this_thread::sleep_for(time); }

#ifdef HLSL2X_NO_THREADS
unsigned usableThreads(unsigned /*wanted*/) { return 1; }

std::error_code runOnThreads(size_t count, llvm::function_ref<void()> routine) {
  const CLocale locale;
  if (count != 0) runOnNewStack(routine);
  return {};
}
#else
void ThreadStart::run() const {
  markNewStack(stackBytes);
  const CLocale locale;
  runWithRoomForCrashReport(routine);
}

unsigned usableThreads(unsigned wanted) {
  if (wanted == 1) return 1;
  if (wanted == 0) wanted = llvm::hardware_concurrency().compute_thread_count();
  // A stack, the 64 MB that glibc reserves for a thread's heap, and as much again for what all threads share.
  constexpr uint64_t kAddressSpaceOfThread = uint64_t{128} << 20;
  const std::optional<uint64_t> limit = addressSpaceLimit();
  return limit ? std::clamp<uint64_t>(*limit / kAddressSpaceOfThread, 1, wanted) : wanted;
}

std::error_code runOnThreads(size_t count, llvm::function_ref<void()> routine) {
  return startAndJoin(count, {routine, kStackBytes});
}

bool runOnThreadWithStack(size_t bytes, llvm::function_ref<void()> routine) {
  return !startAndJoin(1, {routine, bytes});
}
#endif

}  // namespace hlsl2x::platform
