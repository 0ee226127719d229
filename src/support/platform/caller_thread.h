#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include <llvm/ADT/STLFunctionalExtras.h>

namespace hlsl2x::platform {

/// Keeps a thread free for calls that must be made on it, while another does the work that needs them.
class CallerThread {
 public:
  /// Runs `work` on a new thread, and until it ends does on this one what it passes to `call`. Throws what it throws.
  void serveDuring(llvm::function_ref<void()> work) {
    std::exception_ptr failure;
    bool hasEnded = false;
    std::thread worker([&] {
      try {
        work();
      } catch (...) {
        failure = std::current_exception();
      }
      const std::lock_guard lock(mutex_);
      hasEnded = true;
      changed_.notify_all();
    });
    for (std::unique_lock lock(mutex_); !hasEnded;) {
      changed_.wait(lock, [&] { return hasEnded || task_; });
      if (task_) task_();
      task_ = nullptr;
      changed_.notify_all();
    }
    worker.join();
    if (failure) std::rethrow_exception(failure);
  }

  /// Waits for the serving thread to run `task`, which must not throw. For one thread at a time.
  void call(llvm::function_ref<void()> task) {
    std::unique_lock lock(mutex_);
    task_ = task;
    changed_.notify_all();
    changed_.wait(lock, [&] { return !task_; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  llvm::function_ref<void()> task_;
};

}  // namespace hlsl2x::platform
