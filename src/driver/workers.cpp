#include "driver/workers.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>

#include "support/platform/c_locale.h"
#include "support/platform/stack.h"
#include "support/platform/threads.h"

namespace hlsl2x::driver {

void runOnWorkers(size_t count, unsigned threads, llvm::function_ref<void(size_t)> work) {
  if (count == 0) return;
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
  const size_t workers = count == 1 ? 1 : std::min<size_t>(platform::usableThreads(threads), count);
  if (const std::error_code error = platform::runOnThreads(workers, takeWork))
    throw std::system_error(error, "cannot start a thread");
  if (failure) std::rethrow_exception(failure);
}

void runInPlace(llvm::function_ref<void()> work) {
  const CLocale locale;
  platform::runOnNewStack(work);
}

}  // namespace hlsl2x::driver
