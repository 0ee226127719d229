#include "driver/workers.h"

#include <atomic>
#include <csignal>
#include <exception>
#include <system_error>
#include <vector>

#include <llvm/Support/Threading.h>
#include <pthread.h>

#include "support/c_locale.h"

// Sanitizers must be told of each change of stack, so they get a thread.
#if defined(__GLIBC__) && !defined(HLSL2X_SANITIZED)
#define HLSL2X_SWITCHES_STACKS
#include <sys/mman.h>
#include <ucontext.h>
#endif

namespace hlsl2x::driver {
namespace {

constexpr unsigned kStackBytes = sizeof(void*) >= 8 ? 1U << 30 : 1U << 27;

/// It must not throw.
using Routine = llvm::function_ref<void()>;

void* runThread(void* routine) {
#ifndef HLSL2X_SANITIZED
  // Where the program's handler can run if the rest of the stack is used up.
  char room[1 << 16];
  const stack_t signalStack{.ss_sp = room, .ss_size = sizeof room}, none{.ss_flags = SS_DISABLE};
  sigaltstack(&signalStack, nullptr);
#endif
  (*static_cast<Routine*>(routine))();
#ifndef HLSL2X_SANITIZED
  sigaltstack(&none, nullptr);
#endif
  return nullptr;
}

/// Runs the routine on as many as `count` threads. Not with llvm::thread, which aborts if the system refuses one.
void runOnThreads(size_t count, Routine routine) {
  std::vector<pthread_t> threads;
  threads.reserve(count);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  int error = pthread_attr_setstacksize(&attributes, kStackBytes);
  while (error == 0 && threads.size() < count) {
    pthread_t thread{};
    error = pthread_create(&thread, &attributes, runThread, &routine);
    if (error == 0) threads.push_back(thread);
  }
  pthread_attr_destroy(&attributes);
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
  if (error != 0 && threads.empty()) {
    throw std::system_error(
        error, std::generic_category(),
        "cannot start a thread with " + std::to_string(kStackBytes >> 20) + " MB of address space for its stack");
  }
}

/// Runs the routine on a large stack. Returns false if it cannot.
bool runOnThisThread([[maybe_unused]] Routine routine) {
#ifdef HLSL2X_SWITCHES_STACKS
  void* stack = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return false;
  constexpr size_t kGuardBytes = 1 << 16;
  mprotect(stack, kGuardBytes, PROT_NONE);

  // makecontext passes only integers.
  thread_local Routine starting;
  starting = routine;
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
  runOnThreads(std::min<size_t>(std::max(threads, 1U), count), [&] {
    const CLocale locale;
    try {
      for (size_t index = next++; index < count; index = next++) work(index);
    } catch (...) {
      next = count;
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void runInPlace(llvm::function_ref<void()> work) {
  std::exception_ptr failure;
  const auto guarded = [&] {
    const CLocale locale;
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
