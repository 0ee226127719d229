// Types as LLVM's debug metadata, in the forms that DXC gives them, since debuggers know HLSL's types by those.
#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DIBuilder.h>

#include "target/source_description.h"

namespace hlsl2x::dxil {

class DebugTypes {
 public:
  /// LLVM 3.7 wants a file for every type, so HLSL's own are put in the `main` one.
  DebugTypes(llvm::DIBuilder& builder, llvm::LLVMContext& context, const debug::File& main)
      : builder_(builder), context_(context), main_(main) {}

  llvm::DIFile* fileOf(const debug::File& file);
  llvm::DIType* of(const debug::Type& type);

 private:
  llvm::DIType* basic(ir::ScalarKind kind);
  llvm::DIType* numericClass(const debug::Type& type);
  llvm::DIType* array(const debug::Type& type);
  llvm::DIType* record(const debug::Type& type);

  llvm::DIBuilder& builder_;
  llvm::LLVMContext& context_;
  const debug::File& main_;
  llvm::DenseMap<const debug::File*, llvm::DIFile*> files_;
  llvm::DenseMap<const debug::Type*, llvm::DIType*> types_;
  llvm::StringMap<llvm::DIType*> classes_;
};

/// A flat array holds one numeric field of a variable's arrays. It steps through the variable in these dimensions.
struct Dimension {
  uint64_t stride;  ///< In bits.
  uint64_t count;
};
/// The arrays, and then the vector or matrix, around the scalar at a bit offset in a type.
llvm::SmallVector<Dimension, 3> dimensionsAt(const llvm::DIType* type, uint64_t offset);
/// Makes them those of every `step`th scalar. False if no dimensions reach just these.
bool thinOut(llvm::SmallVectorImpl<Dimension>& dimensions, uint64_t step);
/// How many bits lie between a flat array's first scalar and the one at `index`.
uint64_t distanceOf(llvm::ArrayRef<Dimension> dimensions, uint64_t index);

/// An expression for these bits of a variable.
llvm::DIExpression* pieceOf(const llvm::DILocalVariable& variable, uint64_t offset, uint64_t size);
/// Where an expression from `pieceOf` starts.
uint64_t startOf(const llvm::DIExpression& piece);

}  // namespace hlsl2x::dxil
