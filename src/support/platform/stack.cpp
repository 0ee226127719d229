#include "support/platform/stack.h"

#include <algorithm>
#include <exception>
#include <new>

#include "support/platform/stack_switch.h"

namespace hlsl2x::platform {

constinit thread_local uintptr_t lowStackMark = 0;

namespace {

void runOnStackOf(size_t bytes, llvm::function_ref<void()> work) {
  const uintptr_t outerMark = lowStackMark;
  std::exception_ptr failure;
  // No unwinder can go from one stack to another.
  const bool ran = switchStack(bytes, [&] {
    markNewStack(bytes);
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  });
  lowStackMark = outerMark;
  if (!ran) throw std::bad_alloc();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

void markNewStack(size_t bytes) { lowStackMark = stackPosition() - (bytes - kStackReserve); }

void runOnNewStack(llvm::function_ref<void()> work) { runOnStackOf(kStackBytes, work); }

void runWithStack(size_t bytes, llvm::function_ref<void()> work) {
  constexpr size_t kLargest = size_t{1} << (sizeof(void*) >= 8 ? 30 : 27);
  if (!stackIsLow() && stackPosition() - lowStackMark >= bytes) return work();
  runOnStackOf(std::min(bytes / kStackBytes + 2, kLargest / kStackBytes) * kStackBytes, work);
}

}  // namespace hlsl2x::platform
