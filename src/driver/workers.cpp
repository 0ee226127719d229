#include "driver/workers.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "support/platform/c_locale.h"
#include "support/platform/stack.h"
#include "support/platform/threads.h"

namespace hlsl2x::driver {

namespace {

/// Hands each worker a run of neighbouring indices. One that has finished takes half of the longest run that is left.
class Runs {
 public:
  Runs(size_t count, size_t workers) {
    runs_.reserve(workers + 1);
    runs_.push_back({0, count});
  }

  /// A new worker's number.
  size_t join() {
    const std::lock_guard lock(mutex_);
    if (joined_ != 0) runs_.emplace_back();
    return joined_++;
  }

  std::optional<size_t> take(size_t worker) {
    const std::lock_guard lock(mutex_);
    Run& own = runs_[worker];
    if (own.size() == 0) {
      Run& longest = *std::ranges::max_element(runs_, {}, &Run::size);
      if (longest.size() == 0) return std::nullopt;
      const size_t middle = longest.next + longest.size() / 2;
      own = {middle, std::exchange(longest.end, middle)};
    }
    return own.next++;
  }

  void abandon() {
    const std::lock_guard lock(mutex_);
    std::ranges::fill(runs_, Run{});
  }

 private:
  struct Run {
    size_t next = 0, end = 0;

    size_t size() const { return end - next; }
  };

  std::mutex mutex_;
  std::vector<Run> runs_;
  size_t joined_ = 0;
};

}  // namespace

void runOnWorkers(size_t count, unsigned threads, llvm::function_ref<void(size_t)> work) {
  if (count == 0) return;
  const size_t workers = count == 1 ? 1 : std::min<size_t>(platform::usableThreads(threads), count);
  Runs runs(count, workers);
  std::atomic_flag failed;
  std::exception_ptr failure;
  const auto takeWork = [&] {
    try {
      const size_t worker = runs.join();
      while (const std::optional<size_t> index = runs.take(worker)) work(*index);
    } catch (...) {
      runs.abandon();
      if (!failed.test_and_set()) failure = std::current_exception();
    }
  };
  if (const std::error_code error = platform::runOnThreads(workers, takeWork))
    throw std::system_error(error, "cannot start a thread");
  if (failure) std::rethrow_exception(failure);
}

void runInPlace(llvm::function_ref<void()> work) {
  const CLocale locale;
  platform::runOnNewStack(work);
}

}  // namespace hlsl2x::driver
