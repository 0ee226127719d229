#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <system_error>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlsl2x::platform {

/// How many threads to compile on when `wanted` are asked for; 0 means one a core. It is fewer if the process's address
/// space has no room for so many, and 1 in a build without threads.
unsigned usableThreads(unsigned wanted);

/// Runs `routine`, which must not throw, on each of as many as `count` new threads, and waits for them. Each has the C
/// locale, and a stack that can grow. Returns the system's reason if it refuses even one.
///
/// A build without threads runs it once, on another stack.
std::error_code runOnThreads(size_t count, llvm::function_ref<void()> routine);

/// Differs between threads that run at one time.
uintptr_t threadIdentity();

void sleepFor(std::chrono::nanoseconds time);

}  // namespace hlsl2x::platform
