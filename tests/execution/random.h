#pragma once

#include <random>

namespace hlsl2x::execution {

/// Gives the same numbers with every standard library, which the standard's distributions do not.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  unsigned below(unsigned limit) { return engine_() % limit; }
  unsigned between(unsigned lowest, unsigned highest) { return lowest + below(highest - lowest + 1); }
  bool oneIn(unsigned odds) { return below(odds) == 0; }
  uint32_t bits() { return engine_(); }

 private:
  std::mt19937 engine_;
};

}  // namespace hlsl2x::execution
