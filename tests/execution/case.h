// A self-checking shader. Comments at the start of its lines state its inputs and what must come back:
//
//     // args: -HV 2018                           as for tests/support/compile.h
//     // needs: int64 wave                        see Device::has
//     // refused: es metal                        devices for which the compiler must give an error
//     // skipped: dxil                            devices for which it is compiled but not run; say why in a comment
//     // groups: 2 1 1
//     // buffer NAME: VALUES                      any buffer but a typed one; NAME may be `maps[2]`
//     // counter NAME: 4
//     // address NAME 8: TARGET                   at byte 8, the address of a buffer that does not point back
//     // typed NAME r32f: VALUES                  r32f rg32f rgba32f r32u rgba32u r32i rgba32i
//     // texture NAME rgba32f 2d 4x4 levels=2: VALUES     also `depth`; 1d 2d array 3d cube
//     // sampler NAME: linear repeat less         by default it takes the nearest texel, and clamps
//     // expect NAME: VALUES                      a buffer that is not given starts as bytes of 0xCD
//     // expect-counter NAME: 6
//     // draw: 2x2 6                              the target's size, and the vertices; see below
//     // attribute TEXCOORD1: VALUES              four floats for each vertex
//     // expect pixels: VALUES
//
// The entry point is `main`; a draw has `vertexMain` and `pixelMain`, which are compiled apart.
//
// `1` and `0xff` are 32-bit integers, and `1.0` is a float. The suffixes s and l make integers of 16 and 64 bits; h and
// d make halves and doubles. `~0.3` is a float that may differ by a thousandth, and `_` and `_s` are four and two bytes
// of no importance. `7*3` repeats a value, and `1..4` or `1.0..4.0` counts. Further lines for one name add values.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/execution/device.h"

namespace hlsl2x::execution {

struct Value {
  enum class Kind : uint8_t { Integer, Float, NearFloat, Ignored };

  Kind kind = Kind::Integer;
  uint8_t size = 4;
  uint64_t bits = 0;
};

struct Expectation {
  std::string name;
  uint32_t element = 0;
  std::vector<Value> values;
  std::optional<uint32_t> counter;
};

struct Case {
  std::string source;
  std::string arguments;
  std::vector<std::string> needs, refusedBy, skippedBy;
  bool isDraw = false;
  bool isLinked = false;  ///< From `// stages: linked`: they are compiled as a program.
  Job job;                ///< Without its shaders.
  std::vector<Expectation> expectations;
};

/// Throws if a comment is malformed, or if the case expects nothing.
Case parseCase(std::string_view source);

}  // namespace hlsl2x::execution
