#include "lower/handles/handle_codes.h"

#include <llvm/Support/MathExtras.h>

#include "ir/queries.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

bool hasArray(const Roots& roots) {
  return llvm::any_of(roots, [](const Variable* root) { return root->type->isArray(); });
}

}  // namespace

CodeForm formFor(const Roots& roots) {
  if (roots.size() > 1) return CodeForm::Tagged;
  return hasArray(roots) ? CodeForm::Index : CodeForm::None;
}

HandleCodes::HandleCodes(Module& module) : b(module) {
  tagBits_ = llvm::Log2_32_Ceil(
      llvm::count_if(module.globals, [](const Variable* global) { return isHandleRoot(*global); }) + 1);
}

Expr* HandleCodes::tagOf(const Variable* root) { return b.u32(tags_.try_emplace(root, tags_.size()).first->second); }

Expr* HandleCodes::flatIndex(Expr* direct) {
  Expr* base = direct->operand(0);
  Expr* index = b.convert(direct->operand(1), uintType());
  if (base->is(ExprKind::Variable)) return index;
  return b.binary(BinaryOp::Add, b.binary(BinaryOp::Multiply, flatIndex(base), b.u32(base->type->length)), index);
}

Expr* HandleCodes::indexIn(const Handle& handle, Expr* code) {
  return handle.form == CodeForm::Tagged ? b.binary(BinaryOp::ShiftRight, code, b.u32(tagBits_)) : code;
}

Expr* HandleCodes::encode(Handle handle, CodeForm form) {
  Expr* code = handle.code;
  if (handle.direct != nullptr && handle.direct->is(ExprKind::Index)) {
    code = flatIndex(handle.direct);
    handle.form = CodeForm::Index;
  }
  if (form == CodeForm::None) {
    if (code != nullptr && hasSideEffects(code)) handle.effects.push_back(b.run(code));
    code = nullptr;
  } else if (code == nullptr) {
    code = form == CodeForm::Tagged && !handle.roots.empty() ? tagOf(handle.roots[0]) : b.u32(0);
  } else if (form == CodeForm::Index) {
    code = indexIn(handle, code);
  } else if (handle.form == CodeForm::Index) {
    code = b.binary(BinaryOp::Or, b.binary(BinaryOp::ShiftLeft, code, b.u32(tagBits_)), tagOf(handle.roots[0]));
  }
  return b.sequence(std::move(handle.effects), code);
}

Expr* HandleCodes::decode(const Handle& handle, Variable* root) {
  Expr* named = b.use(root);
  for (bool outermost = true; named->type->isArray(); outermost = false) {
    Expr* index = indexIn(handle, b.clone(handle.code));
    const uint64_t stride = leafCount(named->type->element);
    if (stride != 1) index = b.binary(BinaryOp::Divide, index, b.u32(static_cast<int64_t>(stride)));
    if (!outermost) index = b.binary(BinaryOp::Remainder, index, b.u32(named->type->length));
    named = b.index(named, index);
  }
  return named;
}

Expr* HandleCodes::is(const Handle& handle, const Variable* root) {
  Expr* tag = b.clone(handle.code);
  if (hasArray(handle.roots)) tag = b.binary(BinaryOp::And, tag, b.u32((int64_t{1} << tagBits_) - 1));
  return b.binary(BinaryOp::Equal, tag, tagOf(root));
}

}  // namespace hlsl2x::lower
