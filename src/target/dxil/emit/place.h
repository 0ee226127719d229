#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "link/layout.h"
#include "target/dxil/emit/code_builder.h"

namespace hlsl2x::dxil {

struct Handle {
  llvm::Value* value = nullptr;
  Resource* resource = nullptr;
};

/// Where a value is. Nothing is loaded until a part of it is needed, so a function that returns a whole constant
/// buffer costs no more than the members that its caller reads.
struct Place {
  enum class Kind : uint8_t {
    Zero,     ///< An array or struct of zeros.
    Values,   ///< `slots` are the scalars themselves.
    Memory,   ///< `slots` are variables: one for each scalar, or if `inArray`, a flat array for each numeric field.
    Record,   ///< A payload or an argument, which keeps its structure: `slots` are its address and the indices so far.
    Buffer,   ///< `offset` counts bytes, in `handle` or in its element `outer`.
    Varying,  ///< `offset` counts components, four to a row, in `variable` or in its vertex `outer`.
  };

  Kind kind = Kind::Values;
  const ir::Type* type = nullptr;
  ScalarList slots;
  Offset offset;
  uint32_t rowStride = 0;  ///< With `componentStride`, in the unit of `offset`, once the type is numeric.
  uint32_t componentStride = 0;
  std::array<uint8_t, 4> components = {0, 1, 2, 3};
  bool inArray = false;
  bool isImmutable = false;
  bool isPrecise = false;
  bool rowMajor = false;

  llvm::Value* outer = nullptr;
  Handle handle;
  const link::Layout* layout = nullptr;
  llvm::Value** status = nullptr;  ///< Receives that of each read.
  const ir::Variable* variable = nullptr;
  llvm::Value* column = nullptr;  ///< Of an output, if it is chosen at run time.
  llvm::Type* record = nullptr;   ///< The type at the start of a Record.

  /// The constant part of the offset of each scalar of a numeric place.
  llvm::SmallVector<uint32_t, 4> positions() const;
};

// Accesses to a numeric place of kind Memory or Record. `position` is one of its `positions()`.

/// The address of a scalar that is in an array or a record, and the type that is stored there.
std::pair<llvm::Value*, llvm::Type*> address(CodeBuilder& code, const Place& place, uint32_t position);
llvm::Value* loadMemory(CodeBuilder& code, const Place& place, uint32_t position);
void storeMemory(CodeBuilder& code, const Place& place, uint32_t position, llvm::Value* value);

// Accesses to a numeric place of kind Buffer.

/// A structured buffer's element and the offset in it, or a byte-address buffer's offset and an absent operand.
std::array<llvm::Value*, 2> bufferAddress(CodeBuilder& code, const Place& place, uint32_t position);
Scalars loadBuffer(CodeBuilder& code, const Place& place);
void storeBuffer(CodeBuilder& code, const Place& place, ScalarList values);

}  // namespace hlsl2x::dxil
