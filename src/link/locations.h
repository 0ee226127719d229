#pragma once

#include "link/entry_signature.h"

namespace hlsl2x::link {

/// An Input or Output variable that needs a location.
struct LocatedVariable {
  ir::Variable* variable;
  const ir::Type* type;           ///< Without the array of vertices.
  std::optional<uint32_t> given;  ///< By the source.
  bool follows = false;           ///< It comes right after the one before it: they are parts of one declaration.
  llvm::StringRef written;        ///< Its declaration's semantic as written, by which DXC sorts.
};

/// Sets `Varying::location` for one direction of one entry point, as docs/stage-interface.md describes. The variables
/// are in signature order. Where stages link by name, it does not matter if they disagree on locations.
void assignLocations(llvm::ArrayRef<LocatedVariable> variables, Stage stage, bool linksByName, const Options& options,
                     Diagnostics& diagnostics);

}  // namespace hlsl2x::link
