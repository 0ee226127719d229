#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "editor/workspace/name_search.h"
#include "editor/workspace/workspace.h"

namespace hlsl2x::editor {

/// `what()` tells the user why.
class RenameRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The symbol at an offset of an open document. Throws RenameRefused if there is none, or it cannot be renamed.
SymbolAt symbolToRename(Workspace& workspace, const std::string& path, uint32_t offset);

/// The places that are to get the new name, in order. Throws RenameRefused unless it has found every use, and the
/// shaders that it has analysed again with the new name mean what they did.
std::vector<Place> planRename(Workspace& workspace, const std::string& path, uint32_t offset,
                              const std::string& newName, const Checkpoint& checkpoint);

}  // namespace hlsl2x::editor
