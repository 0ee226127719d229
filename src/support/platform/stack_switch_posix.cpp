#include <cstdlib>
#include <utility>

#include "support/platform/stack.h"
#include "support/platform/stack_switch.h"

// Sanitizers must be told of each change of stack, so they get a thread.
#if defined(__GLIBC__) && !defined(HLSL2X_SANITIZED)
#include <sys/mman.h>
#include <ucontext.h>

namespace hlsl2x::platform {
namespace {

class Mapping {
 public:
  Mapping() = default;
  explicit Mapping(size_t bytes) : bytes_(bytes) {
    constexpr size_t kGuardBytes = 1 << 16;
    void* start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (start == MAP_FAILED) return;
    start_ = start;
    mprotect(start_, kGuardBytes, PROT_NONE);
  }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;
  ~Mapping() {
    if (start_) munmap(start_, bytes_);
  }

  void swap(Mapping& other) noexcept {
    std::swap(start_, other.start_);
    std::swap(bytes_, other.bytes_);
  }
  void* start() const { return start_; }

 private:
  void* start_ = nullptr;
  size_t bytes_ = 0;
};

/// A node that lies just where a stack is low needs a new one for each of its children.
thread_local Mapping spareStack;

}  // namespace

bool switchStack(size_t bytes, llvm::function_ref<void()> routine) {
  Mapping stack;
  if (bytes == kStackBytes) stack.swap(spareStack);
  if (!stack.start()) Mapping(bytes).swap(stack);
  if (!stack.start()) return false;

  // makecontext passes only integers.
  thread_local llvm::function_ref<void()> starting;
  starting = routine;
  ucontext_t caller, callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = stack.start(), .ss_size = bytes};
  callee.uc_link = &caller;
  makecontext(&callee, [] { starting(); }, 0);
  const bool ran = swapcontext(&caller, &callee) == 0;
  if (bytes == kStackBytes) stack.swap(spareStack);
  return ran;
}

}  // namespace hlsl2x::platform
#elif !defined(HLSL2X_NO_THREADS)
bool hlsl2x::platform::switchStack(size_t bytes, llvm::function_ref<void()> routine) {
  return runOnThreadWithStack(bytes, routine);
}
#else
// With neither, the caller's stack is all there is. It must be as large as one of ours, and cannot grow.
bool hlsl2x::platform::switchStack(size_t /*bytes*/, llvm::function_ref<void()> routine) {
  if (lowStackMark != 0) return false;
  routine();
  return true;
}
#endif
