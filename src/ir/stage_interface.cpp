#include "ir/stage_interface.h"

namespace hlsl2x {

std::string describe(Stage stage) {
  static constexpr const char* kNames[] = {
      "vertex",         "hull",         "domain",  "geometry",    "pixel", "compute",  "amplification", "mesh",
      "ray generation", "intersection", "any-hit", "closest-hit", "miss",  "callable", "node",          "library"};
  return kNames[static_cast<unsigned>(stage)];
}

}  // namespace hlsl2x
