#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SetVector.h>

#include "ir/host_needs.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/layout.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ExprKind;
using ir::LayoutRule;
using Structs = llvm::SetVector<ir::Struct*>;

HLSL2X_ERROR(kTooMuchGroupMemory, "metal-threadgroup-memory",
             "with '{0}', the shader needs {1} bytes of threadgroup memory, and Apple's GPUs have {2}");

bool isBools(const ir::Type* type) {
  return type->withoutArrays()->isNumeric() && type->withoutArrays()->scalar == ir::ScalarKind::Bool;
}

bool needsPacking(const ir::Type* type) {
  return isBools(type) || (type->withoutArrays()->isVector() && type->withoutArrays()->columns == 3);
}

void addStructs(const ir::Type* type, Structs& structs) {
  if (type->element != nullptr) addStructs(type->element, structs);
  if (!type->isStruct() || !structs.insert(type->record)) return;
  for (const ir::Field& field : type->record->fields) addStructs(field.type, structs);
}

}  // namespace

void packGroupshared(lower::Context& context, Program& program) {
  ir::Module& module = context.module;
  std::vector<const ir::Variable*> variables;
  Structs structs, fixed;
  for (const ir::Variable* global : module.globals) {
    if (global->storage != ir::Storage::Groupshared) continue;
    if (needsPacking(global->type)) variables.push_back(global);
    addStructs(global->type, structs);
  }
  if (variables.empty() && structs.empty()) return;
  // The bytes of a buffer or a payload are shared with others.
  for (const ir::Variable* global : module.globals)
    if (global->storage == ir::Storage::Resource || global->storage == ir::Storage::TaskPayload)
      addStructs(global->type, fixed);
  if (module.hasObjectType(ir::ObjectKind::BufferPointer)) {
    ir::forEachExpr(module, [&](Expr*& expr) {
      if (expr->is(ExprKind::Contents)) addStructs(expr->type, fixed);
    });
  }

  const llvm::DenseSet<const void*> copied = findCopiedArrays(module);
  for (const ir::Variable* variable : variables)
    if (!copied.contains(variable)) program.packedVariables.insert(variable);
  link::Layouts layouts;
  std::vector<ir::Field*> fields;
  for (ir::Struct* record : structs) {
    if (fixed.contains(record)) continue;
    const bool isPadded =
        layouts.of(record->type, LayoutRule::Metal).size > layouts.of(record->type, LayoutRule::Scalar).size;
    for (ir::Field& field : record->fields)
      if (isBools(field.type) || (isPadded && field.type->withoutArrays()->isVector())) fields.push_back(&field);
  }
  for (ir::Field* field : fields) field->packed |= !copied.contains(field);
}

void checkThreadgroupMemory(lower::Context& context, Program& program) {
  constexpr uint64_t kMostBytes = 32768;
  if (!program.hasThreadgroups()) return;
  link::Layouts layouts;
  uint64_t bytes = 0;
  const ir::Variable* largest = nullptr;
  uint64_t largestSize = 0;
  for (const ir::Variable* global : context.module.globals) {
    if (global->storage != ir::Storage::Groupshared) continue;
    const link::Layout& layout = layouts.of(
        global->type, program.packedVariables.contains(global) ? LayoutRule::Scalar : LayoutRule::Metal, true);
    bytes += layout.size;
    if (layout.size > largestSize) std::tie(largest, largestSize) = std::pair(global, layout.size);
  }
  if (bytes > kMostBytes) {
    context.diagnostics.report(largest->range.begin ? largest->range : program.entry.function->range,
                               kTooMuchGroupMemory, largest->name, bytes, kMostBytes);
  } else if (bytes != 0) {
    ir::needLimit(context.module, "maxThreadgroupMemoryLength", bytes);
  }
}

}  // namespace hlsl2x::msl
