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
/// are in signature order.
void assignLocations(llvm::ArrayRef<LocatedVariable> variables, Stage stage, const Options& options,
                     Diagnostics& diagnostics);

uint32_t locationCount(const ir::Type* type);
/// Varyings of a lower rank have the first locations. Last come the system values that travel as user semantics at only
/// one end of a boundary, so that they move nothing else.
int placingRank(ir::Rate rate, llvm::StringRef userSemantic);

/// From vk::location or from inline SPIR-V.
std::optional<uint32_t> givenLocation(const Element& element);
/// From the options' list of varyings.
std::optional<uint32_t> listedLocation(const Semantic& semantic, const Options& options);
/// Whether inline SPIR-V makes it a built-in, which has no location.
bool isInlineBuiltIn(const Element& element);

}  // namespace hlsl2x::link
