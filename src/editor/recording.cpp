#include "editor/recording.h"

#include "sema/conversions.h"

namespace hlsl2x::editor {

const ir::Type* holderOfMembers(const ir::Type* object) {
  return sema::isConstantBuffer(object) ? object->element : object;
}

void Recording::declaredFunction(const syntax::Decl& decl, sema::Callable& callable) {
  Run::declaredFunction(decl, callable);
  functions.push_back({&decl, &callable});
}

void Recording::called(sema::Context& cx, const syntax::Expr& callee, const sema::Call& call, const ir::Expr* result) {
  const syntax::Name& name = *callee.name;
  const ir::Type* object = call.object ? holderOfMembers(call.object->type) : nullptr;
  bool isBuiltin = !call.chosen && (object ? object->isObject() : !name.identifier()->builtin);
  // Sema looks no name up once an argument has an error.
  if (!call.chosen && object && !isBuiltin) {
    selected(cx, name, object);
  } else if (isBuiltin && !object && cx.everDeclared[name.identifier()->id]) {
    const sema::Trial trial(cx);
    const sema::Symbol* symbol = sema::lookup(cx, name).symbol;
    isBuiltin = !symbol || (symbol->is(sema::SymbolKind::Functions) && !sema::isError(result));
  }
  calls.push_back({&name.last(), call.arguments.size(), call.chosen, isBuiltin, object, result, call.range});
}

}  // namespace hlsl2x::editor
