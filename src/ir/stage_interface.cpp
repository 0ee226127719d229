#include "ir/stage_interface.h"

namespace hlsl2x {

llvm::StringRef profilePrefix(Stage stage) {
  static constexpr llvm::StringLiteral kPrefixes[] = {"vs", "hs", "ds", "gs", "ps", "cs", "as", "ms"};
  return hasOwnProfile(stage) ? kPrefixes[static_cast<unsigned>(stage)] : llvm::StringLiteral("lib");
}

std::string describe(Stage stage) {
  static constexpr const char* kNames[] = {
      "vertex",         "hull",         "domain",  "geometry",    "pixel", "compute",  "amplification", "mesh",
      "ray generation", "intersection", "any-hit", "closest-hit", "miss",  "callable", "node",          "library"};
  return kNames[static_cast<unsigned>(stage)];
}

}  // namespace hlsl2x
