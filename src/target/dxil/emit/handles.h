#pragma once

#include <cstdint>

#include "link/layout.h"
#include "target/dxil/emit/place.h"

namespace hlsl2x::dxil {

/// Lists the module's resources in `Program::resources`, and makes handles for them.
class Handles {
 public:
  explicit Handles(CodeBuilder& code);

  /// Forgets the handles that belong to the previous function.
  void beginFunction() { known_.clear(); }

  /// Of a resource that is not an array. A function makes it once.
  Handle of(const ir::Variable& variable);
  Handle ofElement(const ir::Variable& array, llvm::Value* index, bool isNonUniform);

  /// How a value of this type lies in the buffer.
  const link::Layout& layoutIn(const ir::Type* buffer, const ir::Type* type, bool rowMajor) {
    return layouts_.of(type, layoutRuleOf(buffer), rowMajor);
  }

 private:
  CodeBuilder& code_;
  link::Layouts layouts_;
  llvm::DenseMap<const ir::Variable*, uint32_t> resourceIndices_;
  llvm::DenseMap<const ir::Variable*, Handle> known_;
};

}  // namespace hlsl2x::dxil
