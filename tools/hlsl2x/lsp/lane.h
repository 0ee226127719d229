#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "connection.h"

namespace hlsl2x::lsp {

using Clock = std::chrono::steady_clock;

/// Work that one thread does in the order in which it came.
class Lane {
 public:
  struct Task {
    std::function<json::Value()> work;
    std::optional<json::Value> id;  ///< If it answers a request.
    /// A request that still waits is dropped when one with the same subject comes for a later text.
    std::string subject;
    uint64_t textVersion = 0;
  };
  /// Does a short piece of the work that nobody waits for, and says when there will be more.
  using IdleWork = std::function<std::optional<Clock::time_point>()>;

  explicit Lane(Connection& connection) : connection_(connection) {}

  void post(Task task);
  void post(std::function<void()> work);
  void cancel(const json::Value& id);
  /// For a long task. Throws RequestError if the request that it answers has been cancelled.
  void checkpoint() const;

  /// Returns after `finish`, once the tasks before it are done.
  void run(const IdleWork& idleWork = {});
  void finish();

 private:
  void perform(Task& task);
  std::optional<json::Value> takeWaiting(const std::function<bool(const Task&)>& matches);

  Connection& connection_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<Task> tasks_;
  std::optional<json::Value> runningId_;
  std::atomic<bool> isCancelled_ = false;
  bool isFinishing_ = false;
};

/// Runs `work`, and gives what it throws, of any type, as an error.
std::optional<RequestError> attempt(llvm::function_ref<void()> work);

}  // namespace hlsl2x::lsp
