// The scene that the tests draw: a mirrored ball, a bent stalk and a row of gems on a tiled floor, under a sky.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tests/drawing/geometry.h"
#include "tests/drawing/scene.h"

namespace hlsl2x::drawing {

inline constexpr uint32_t kWidth = 320, kHeight = 200;

Scene garden();

/// A pixel whose colour is worked out on the CPU, from Direct3D's rules and without any shader.
struct Anchor {
  std::string shows;
  uint32_t x = 0, y = 0;
  Vector colour;
};
std::vector<Anchor> anchorsOfGarden();

}  // namespace hlsl2x::drawing
