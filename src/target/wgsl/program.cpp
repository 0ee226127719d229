#include "target/wgsl/program.h"

#include "ir/queries.h"
#include "link/layout.h"
#include "support/one_of.h"

namespace hlsl2x::wgsl {
namespace {

HLSL2X_ERROR(Inexpressible, "wgsl-unsupported", "WGSL has no {0}");

}  // namespace

void Program::refuse(SourceRange range, const llvm::Twine& what) const {
  context.diagnostics.fatal(range.begin ? range : entry.function->range, Inexpressible, what.str());
}

void Program::checkStage() const {
  if (!isOneOf(entry.stage, Stage::Vertex, Stage::Pixel, Stage::Compute))
    refuse(entry.function->range, describe(entry.stage) + " shaders");
}

bool Program::isNamed(const ir::Variable& resource, llvm::StringRef name) {
  return resource.name == name || resource.name.split('[').first == name;
}

ir::Variable* Program::mirrorOf(llvm::StringRef builtin) {
  ir::Variable*& mirror = mirrors[builtin];
  if (mirror == nullptr) {
    mirror = module.addVariable(builtin, ir::uintType(), ir::Storage::Static, entry.function->range);
    mirror->generated = true;
  }
  return mirror;
}

uint64_t Program::workgroupBytes() const {
  link::Layouts sizes;
  uint64_t bytes = 0;
  for (const ir::Variable* global : module.globals)
    if (global->storage == ir::Storage::Groupshared)
      bytes += llvm::alignTo(sizes.of(global->type, ir::LayoutRule::Std430, true).size, link::kRegisterSize);
  return bytes;
}

bool Program::isAtomic(const ir::Expr& place) const {
  if (atomicVariables.empty() || !atomicVariables.contains(ir::rootVariable(&place))) return false;
  for (const ir::Expr* step = &place; ir::isAccess(step); step = step->operand(0))
    if (step->is(ir::ExprKind::Member))
      return atomicFields.contains(&step->operand(0)->type->record->fields[step->field]);
  return !place.type->isObject();
}

}  // namespace hlsl2x::wgsl
