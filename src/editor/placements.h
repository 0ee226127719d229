#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/MapVector.h>

#include "editor/run.h"

namespace hlsl2x::editor {

/// Where a member lies in one kind of buffer, in bytes.
struct Placement {
  uint32_t offset = 0;  ///< From the start of its struct or cbuffer.
  uint32_t size = 0;
  uint32_t padding = 0;  ///< Up to the next member, or to the end of what holds it.
  std::string buffer;    ///< The first that has it so.
};

/// For each member of a buffer, or of a struct in one, by the id of its name's location. Constant buffers come first.
using Placements = llvm::MapVector<uint32_t, std::vector<Placement>>;
Placements findPlacements(const Run& run);

/// As in "offset 16, size 12, padding 4".
std::string describe(const Placement& placement);

}  // namespace hlsl2x::editor
