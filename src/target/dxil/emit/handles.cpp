#include "target/dxil/emit/handles.h"

#include "target/dxil/messages.h"

namespace hlsl2x::dxil {

Handles::Handles(CodeBuilder& code) : code_(code) {
  for (const ir::Variable* global : code.tree().globals) {
    if (global->storage != ir::Storage::Resource) continue;
    resourceIndices_[global] = code.program.resources.size();
    code.program.resources.emplace_back(describeResource(*global, layouts_)).isReorderCoherent =
        global->annotations->reorderCoherent && code.program.shaderModel >= kShaderModel6_9;
  }
}

Handle Handles::of(const ir::Variable& variable) {
  Handle& known = known_[&variable];
  if (known.value) return known;
  const CodeBuilder::InPrologue inPrologue(code_);
  return known = ofElement(variable, code_.i32(0), false);
}

Handle Handles::ofElement(const ir::Variable& array, llvm::Value* index, bool isNonUniform) {
  const uint32_t id = resourceIndices_.at(&array);
  Resource& resource = code_.program.resources[id];
  if (resource.shape == ResourceShape::Invalid) code_.refuse(diag::Unsupported, "'" + describe(array.type) + "'");
  return {code_.operation(Op::PendingHandle, {code_.i32(id), index, code_.getInt1(isNonUniform)}), &resource};
}

}  // namespace hlsl2x::dxil
