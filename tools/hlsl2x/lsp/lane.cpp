#include "lane.h"

#include <algorithm>
#include <exception>
#include <utility>

namespace hlsl2x::lsp {

std::optional<RequestError> attempt(llvm::function_ref<void()> work) {
  try {
    work();
    return std::nullopt;
  } catch (const RequestError& error) {
    return error;
  } catch (const std::exception& error) {
    return RequestError{ErrorCode::InternalError, std::string("internal error: ") + error.what()};
  } catch (...) {
    return RequestError{ErrorCode::InternalError, "internal error: an exception of an unknown type"};
  }
}

/// Takes a request out of the queue, and gives its id.
std::optional<json::Value> Lane::takeWaiting(const std::function<bool(const Task&)>& matches) {
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(tasks_, [&](const Task& task) { return task.id && matches(task); });
  if (found == tasks_.end()) return std::nullopt;
  std::optional<json::Value> id = std::move(found->id);
  tasks_.erase(found);
  return id;
}

void Lane::post(Task task) {
  const auto isStale = [&](const Task& other) {
    return other.subject == task.subject && other.textVersion < task.textVersion;
  };
  while (const std::optional<json::Value> stale = task.subject.empty() ? std::nullopt : takeWaiting(isStale))
    connection_.refuse(*stale, {ErrorCode::ContentModified, "the same has been asked of a later text"});
  {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

void Lane::post(std::function<void()> work) {
  post(Task{[work = std::move(work)]() -> json::Value {
    work();
    return nullptr;
  }});
}

void Lane::cancel(const json::Value& id) {
  if (takeWaiting([&](const Task& task) { return *task.id == id; }))
    return connection_.refuse(id, {ErrorCode::RequestCancelled, "cancelled"});
  const std::lock_guard lock(mutex_);
  if (runningId_ && *runningId_ == id) isCancelled_ = true;
}

void Lane::checkpoint() const {
  if (isCancelled_) throw RequestError{ErrorCode::RequestCancelled, "cancelled"};
}

void Lane::perform(Task& task) {
  const std::optional<RequestError> error = attempt([&] {
    json::Value result = task.work();
    if (task.id) connection_.reply(*task.id, std::move(result));
  });
  if (error && task.id) connection_.refuse(*task.id, *error);
  if (error && !task.id) connection_.log(error->message);
}

void Lane::run(const IdleWork& idleWork) {
  std::unique_lock lock(mutex_);
  const auto hasWork = [this] { return !tasks_.empty() || isFinishing_; };
  while (!tasks_.empty() || !isFinishing_) {
    if (!tasks_.empty()) {
      Task task = std::move(tasks_.front());
      tasks_.pop_front();
      runningId_ = task.id;
      lock.unlock();
      perform(task);
      lock.lock();
      runningId_.reset();
      isCancelled_ = false;
      continue;
    }
    lock.unlock();
    std::optional<Clock::time_point> next;
    if (const std::optional<RequestError> error = attempt([&] { next = idleWork ? idleWork() : std::nullopt; }))
      connection_.log(error->message);
    lock.lock();
    if (next)
      posted_.wait_until(lock, *next, hasWork);
    else
      posted_.wait(lock, hasWork);
  }
}

void Lane::finish() {
  {
    const std::lock_guard lock(mutex_);
    isFinishing_ = true;
  }
  posted_.notify_one();
}

}  // namespace hlsl2x::lsp
