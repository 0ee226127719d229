// The compiler recurses as deeply as a shader nests, so its stack grows on demand, a few megabytes at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Compiler.h>

#ifdef _MSC_VER
#include <intrin.h>
#endif

/// Goes first in a function that can recurse more than about a thousand deep, with the function's own call:
///
///     Value lower(const Expr* expr) {
///       HLSL2X_ENSURE_STACK(lower(expr));
///
/// If the stack is nearly used up, it makes that call on a new stack and returns the result. One function in each
/// cycle of calls needs it. The walks of ir/walk.h have it already.
#define HLSL2X_ENSURE_STACK(...)                     \
  if (::hlsl2x::platform::stackIsLow()) [[unlikely]] \
  return ::hlsl2x::platform::callOnNewStack([&]() -> decltype(auto) { return __VA_ARGS__; })

namespace hlsl2x::platform {

/// Where this thread's present stack becomes low. It is zero on a stack that is not ours, which never grows.
extern constinit thread_local uintptr_t lowStackMark;

#if defined(_MSC_VER) && !defined(__clang__)
inline uintptr_t stackPosition() { return reinterpret_cast<uintptr_t>(_AddressOfReturnAddress()); }
#else
inline uintptr_t stackPosition() { return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)); }
#endif
inline bool stackIsLow() { return stackPosition() < lowStackMark; }

/// Runs `work` on another stack, and passes on what it throws. Throws std::bad_alloc if there is none to be had.
/// It may run on another thread, which this one waits for.
void runOnNewStack(llvm::function_ref<void()> work);

/// Runs `work` where about `bytes` of stack are free. This is for other libraries, which recurse without a check.
void runWithStack(size_t bytes, llvm::function_ref<void()> work);

template <typename Call>
LLVM_ATTRIBUTE_NOINLINE decltype(auto) callOnNewStack(const Call& call) {
  using Result = decltype(call());
  if constexpr (std::is_void_v<Result>) {
    runOnNewStack(call);
  } else if constexpr (std::is_reference_v<Result>) {
    std::remove_reference_t<Result>* result = nullptr;
    runOnNewStack([&] { result = std::addressof(call()); });
    return *result;
  } else {
    std::optional<Result> result;
    runOnNewStack([&] { result.emplace(call()); });
    return Result(*std::move(result));
  }
}

}  // namespace hlsl2x::platform
