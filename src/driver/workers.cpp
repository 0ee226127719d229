#include "driver/workers.h"

#include <atomic>
#include <exception>
#include <vector>

#include <llvm/Support/Threading.h>
#include <llvm/Support/thread.h>

namespace hlsl2x::driver {
namespace {

constexpr unsigned kStackBytes = sizeof(void*) >= 8 ? 1U << 30 : 1U << 27;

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

}  // namespace hlsl2x::driver
