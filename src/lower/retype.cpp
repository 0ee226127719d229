#include "lower/retype.h"

#include <llvm/ADT/DenseSet.h>

#include "ir/walk.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

struct TypeReplacer {
  Module& module;
  llvm::function_ref<const Type*(const Type*)> replace;
  llvm::DenseSet<const Struct*> finished;

  const Type* map(const Type* type) {
    HLSL2X_ENSURE_STACK(map(type));
    if (type->isArray()) return module.arrayType(map(type->element), type->length);
    if (type->element != nullptr) return module.objectType(type->object, map(type->element));
    if (!type->isStruct()) return replace(type);
    if (finished.insert(type->record).second)
      for (Field& field : type->record->fields) field.type = map(field.type);
    return type;
  }
};

}  // namespace

void retype(Module& module, llvm::function_ref<const Type*(const Type*)> replace) {
  TypeReplacer replacer{module, replace};
  forEachVariable(module, [&](Variable& variable) { variable.type = replacer.map(variable.type); });
  for (Function* function : module.functions) function->result = replacer.map(function->result);
  forEachExpr(module, [&](Expr*& expr) { expr->type = replacer.map(expr->type); });
}

}  // namespace hlsl2x::lower
