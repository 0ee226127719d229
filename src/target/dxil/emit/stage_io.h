#pragma once

#include <cstdint>

#include "target/dxil/emit/place.h"
#include "target/dxil/emit/type_slots.h"

namespace hlsl2x::dxil {

/// What a shader exchanges with its stage: signature elements, system values, barriers and `discard`.
class StageIo {
 public:
  StageIo(CodeBuilder& code, TypeSlots& types) : code_(code), types_(types) {}

  /// Call this at the start of the function that the hardware calls.
  void beginWrapper();

  Scalars systemValue(const ir::Variable& variable);
  /// Reads with `op`, whose last operands are `extra`; without one, with the plain operation for the signature.
  Scalars loadVarying(const Place& place, Op op = Op::None, ScalarList extra = {});
  void storeVarying(const Place& place, ScalarList values);
  void barrier(const ir::Expr& use);
  void discard();
  llvm::Value* isHelperLane();

 private:
  Scalars signatureAddress(const Place& place, uint32_t position);
  void storeOutput(const Place& place, uint32_t position, llvm::Value* value);

  CodeBuilder& code_;
  TypeSlots& types_;
  llvm::Value* helperFlag_ = nullptr;  ///< Before shader model 6.6, a variable that says whether the lane is a helper.
};

}  // namespace hlsl2x::dxil
