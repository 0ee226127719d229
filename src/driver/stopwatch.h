#pragma once

#include <chrono>
#include <vector>

#include "hlsl2x/compiler.h"

namespace hlsl2x::driver {

/// Records how long each phase of a compile takes.
class Stopwatch {
 public:
  explicit Stopwatch(std::vector<PhaseTime>& phases) : phases_(phases) {}

  /// Ends the phase that has run since the last call.
  /// The next lap counts from now.
  void restart() { last_ = Clock::now(); }

  void lap(std::string_view name) {
    const Clock::time_point now = Clock::now();
    phases_.push_back({std::string(name), std::chrono::duration<double>(now - last_).count()});
    last_ = now;
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::vector<PhaseTime>& phases_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace hlsl2x::driver
