#include <algorithm>
#include <cstdint>
#include <optional>
#include <thread>
#include <vector>

#include <llvm/Support/Threading.h>

#include "support/platform/c_locale.h"
#include "support/platform/process.h"
#include "support/platform/stack.h"
#include "support/platform/stack_switch.h"
#include "support/platform/threads.h"

#ifndef HLSL2X_NO_THREADS
#include <pthread.h>
#endif

namespace hlsl2x::platform {

void sleepFor(std::chrono::nanoseconds time) { std::this_thread::sleep_for(time); }

#ifdef HLSL2X_NO_THREADS
unsigned usableThreads(unsigned /*wanted*/) { return 1; }

std::error_code runOnThreads(size_t count, llvm::function_ref<void()> routine) {
  const CLocale locale;
  if (count != 0) runOnNewStack(routine);
  return {};
}
#else
namespace {

struct ThreadStart {
  llvm::function_ref<void()> routine;
  size_t stackBytes;
};

void* runThread(void* argument) {
  const auto& start = *static_cast<const ThreadStart*>(argument);
  markNewStack(start.stackBytes);
  const CLocale locale;
  runWithRoomForCrashReport(start.routine);
  return nullptr;
}

/// Not with llvm::thread, which aborts if the system refuses one.
std::error_code startAndJoin(size_t count, size_t stackBytes, llvm::function_ref<void()> routine) {
  std::vector<pthread_t> threads;
  threads.reserve(count);
  ThreadStart start{routine, stackBytes};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = pthread_attr_setstacksize(&attributes, stackBytes);
  while (error == 0 && threads.size() < count) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, runThread, &start);
    if (error == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  return {threads.empty() ? error : 0, std::generic_category()};
}

}  // namespace

unsigned usableThreads(unsigned wanted) {
  if (wanted == 1) return 1;
  if (wanted == 0) wanted = llvm::hardware_concurrency().compute_thread_count();
  // A stack, the 64 MB that glibc reserves for a thread's heap, and as much again for what all threads share.
  constexpr uint64_t kAddressSpaceOfThread = uint64_t{128} << 20;
  const std::optional<uint64_t> limit = addressSpaceLimit();
  return limit ? std::clamp<uint64_t>(*limit / kAddressSpaceOfThread, 1, wanted) : wanted;
}

std::error_code runOnThreads(size_t count, llvm::function_ref<void()> routine) {
  return startAndJoin(count, kStackBytes, routine);
}

bool runOnThreadWithStack(size_t bytes, llvm::function_ref<void()> routine) { return !startAndJoin(1, bytes, routine); }
#endif

}  // namespace hlsl2x::platform
