#include "target/spirv/module_state.h"

#include "lower/analysis/precise.h"

namespace hlsl2x::spirv {

ModuleState::ModuleState(lower::Context& lowered, ir::LayoutRule pointerRule)
    : context(lowered),
      uses(findVariableUses(context.module)),
      precise(lower::findPreciseExprs(context.module)),
      assembler(context.options, context.diagnostics),
      types(assembler, context.diagnostics),
      globals(context, assembler, types, uses, pointerRule),
      locals(context.module.variableCount()) {
  // A global in a storage class of the shader's choice is accessed as a value is, so the two must share their type.
  const auto needsInlineLayout = [](const ir::Variable* global) {
    const ir::InlineSpirv* attributes = global->annotations->spirv;
    return attributes && attributes->storageClass && hasInlineLayout(global->type);
  };
  types.separatesInlineLayouts =
      assembler.features.version >= 15 && llvm::none_of(context.module.globals, needsInlineLayout);
  if (context.options.debugInfo) debug.emplace(context, assembler, types);
}

void ModuleState::beginStages(unsigned stages) {
  functions.assign(context.module.functionCount(), {});
  toWrite.clear();
  globals.beginStages(stages);
}

Id ModuleState::idOf(const ir::Function& function) {
  Id& id = functions[function.id].id;
  if (id != 0) return id;
  id = assembler.newId();
  toWrite.push_back(&function);
  return id;
}

}  // namespace hlsl2x::spirv
