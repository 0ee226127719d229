#pragma once

#include <memory>
#include <optional>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>

#include "editor/index.h"
#include "editor/placements.h"
#include "hlsl2x/reflection.h"

namespace hlsl2x::editor {

/// What only some names need, and is worked out when one does.
struct HoverSources {
  const Index& index;
  llvm::function_ref<const Placements&()> placements;
  /// One for each target that the shader compiles for.
  llvm::function_ref<const std::vector<std::shared_ptr<const Reflection>>&()> reflections;
};

std::optional<Hover> findHover(const HoverSources& from, FileId file, uint32_t offset);

}  // namespace hlsl2x::editor
