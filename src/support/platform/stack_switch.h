// What a system supplies for stack.h and threads.h.
#pragma once

#include <cstddef>
#include <system_error>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlsl2x::platform {

#ifdef HLSL2X_SANITIZED
// Their frames are several times as large.
inline constexpr size_t kStackBytes = size_t{64} << 20;
#else
inline constexpr size_t kStackBytes = size_t{8} << 20;
#endif
/// What is left when a stack counts as low. Recursion that a small limit bounds runs in this without a check.
inline constexpr size_t kStackReserve = kStackBytes / 4;

/// Runs `routine`, which must not throw, at the start of another stack of `bytes`: a context or a fiber where the
/// system has them, and otherwise a thread. False if it cannot.
bool switchStack(size_t bytes, llvm::function_ref<void()> routine);

struct ThreadStart {
  llvm::function_ref<void()> routine;
  size_t stackBytes;

  /// All that a new thread does.
  void run() const;
};

/// Starts as many as `count` threads and waits for them. Gives the system's reason if it refuses even one, where
/// llvm::thread would abort.
std::error_code startAndJoin(size_t count, ThreadStart start);

/// For `switchStack` where it needs a thread. False if the system refuses one.
bool runOnThreadWithStack(size_t bytes, llvm::function_ref<void()> routine);

/// Tells stackIsLow that the caller has just started on a stack of `bytes`.
void markNewStack(size_t bytes);

}  // namespace hlsl2x::platform
