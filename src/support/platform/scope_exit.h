#pragma once

#include <utility>

namespace hlsl2x {

/// Calls a function at the end of the scope. LLVM spells its own differently in each version that we take.
template <typename Action>
class ScopeExit {
 public:
  explicit ScopeExit(Action action) : action_(std::move(action)) {}
  ScopeExit(const ScopeExit&) = delete;
  ScopeExit& operator=(const ScopeExit&) = delete;
  ~ScopeExit() { action_(); }

 private:
  Action action_;
};

}  // namespace hlsl2x
