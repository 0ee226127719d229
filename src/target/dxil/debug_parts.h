#pragma once

#include <vector>

#include "hlsl2x/compiler.h"
#include "target/dxil/container.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {

/// Whether the emitter must describe the code, for a debug module or a listing.
inline bool hasDebugModule(const Options& options) { return options.debugInfo && options.debug.lines; }

/// Adds what the options ask for to the finished parts of a container: the debug module (ILDB), the PDB's name (ILDN)
/// and the PDB itself (PRIV). It may change the hash. `extras`, which may be null, gets the PDB.
/// `reflection` is the bitcode from writeReflection, which a PDB holds.
void addDebugParts(Program& program, std::vector<Part>& parts, llvm::StringRef reflection, DxilParts* extras);

}  // namespace hlsl2x::dxil
