#include "driver/workers.h"

#include <atomic>
#include <exception>
#include <vector>

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

// Sanitizers must be told of each change of stack, so they get a thread.
#if defined(__GLIBC__) && !defined(HLSL2X_SANITIZED)
#define HLSL2X_SWITCHES_STACKS
#include <sys/mman.h>
#include <ucontext.h>
#endif

namespace hlsl2x::driver {
namespace {

constexpr unsigned kStackBytes = sizeof(void*) >= 8 ? 1U << 30 : 1U << 27;

/// Runs a task, which must not throw, on a large stack. Returns false if it cannot.
bool runOnThisThread([[maybe_unused]] llvm::function_ref<void()> task) {
#ifdef HLSL2X_SWITCHES_STACKS
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return false;
  constexpr size_t kGuardBytes = 1 << 16;
  mprotect(stack, kGuardBytes, PROT_NONE);

  // makecontext passes only integers.
  thread_local llvm::function_ref<void()> starting;
  starting = task;
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack, .ss_size = kStackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, [] { starting(); }, 0);
  const bool ran = swapcontext(&caller, &callee) == 0;
  munmap(stack, kStackBytes);
  return ran;
#else
  return false;
#endif
}

}  // namespace

void runOnWorkers(size_t count, unsigned threads, llvm::function_ref<void(size_t)> work) {
  if (threads == 0 && count > 1) threads = llvm::hardware_concurrency().compute_thread_count();
  std::atomic<size_t> next = 0;
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto takeWork = [&] {
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };

  std::vector<llvm::thread> workers(std::min<size_t>(std::max(threads, 1U), count));
  for (llvm::thread& worker : workers) worker = llvm::thread(std::optional(kStackBytes), takeWork);
  for (llvm::thread& worker : workers) worker.join();
  if (failure) std::rethrow_exception(failure);
}

void runInPlace(llvm::function_ref<void()> work) {
  std::exception_ptr failure;
  const auto guarded = [&] {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  };
  if (!runOnThisThread(guarded)) return runOnWorker(work);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace hlsl2x::driver
