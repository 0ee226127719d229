#pragma once

#include <cstddef>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlsl2x::driver {

/// Calls `work` with each index below `count`, on `threads` new threads (0 means one a core), and waits for them.
/// A thread gets neighbouring indices in ascending order, since neighbouring shaders have most in common.
///
/// The compiler may run only here: these threads have stacks that grow as deeply as a shader nests, and the C locale.
/// If `work` throws, the first exception is thrown again here. Throws std::system_error if the system refuses even one
/// thread.
void runOnWorkers(size_t count, unsigned threads, llvm::function_ref<void(size_t index)> work);

inline void runOnWorker(llvm::function_ref<void()> work) {
  runOnWorkers(1, 1, [&](size_t) { work(); });
}

/// As runOnWorker, but on the calling thread with another stack where the system allows it: waking another core adds a
/// tenth to a small shader's compile. `work` must not call the user's code, whose runtime may check its stack's bounds.
void runInPlace(llvm::function_ref<void()> work);

}  // namespace hlsl2x::driver
