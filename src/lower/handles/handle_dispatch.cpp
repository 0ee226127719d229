#include "lower/handles/handle_dispatch.h"

#include "ir/queries.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_WARNING(HandleWithoutRoot, "uninitialized", "'{0}' is used, but is never given a resource");

}  // namespace

Expr* HandleDispatch::name(Handle handle, const Expr* source) {
  b_.at(source);
  // A member or parameter without a resource is common, behind a flag that says so.
  if (handle.roots.empty() && source->is(ExprKind::Variable) && source->variable->storage != Storage::Parameter)
    diagnostics_.report(source->range, HandleWithoutRoot, source->variable->name);
  if (handle.direct != nullptr && handle.effects.empty()) return handle.direct;
  if (handle.direct != nullptr) {
    const CodeForm form = formFor(handle.roots);
    Roots roots = handle.roots;
    Expr* code = codes_.encode(std::move(handle), form);
    handle = {.roots = std::move(roots), .form = form};
    if (form == CodeForm::None)
      handle.effects.push_back(b_.run(code));
    else
      handle.code = code;
  }
  const Type* type = handle.roots.empty() ? source->type : handle.roots[0]->type;
  const bool usesCodeOnce = type->isArray() && !type->element->isArray();
  if (handle.roots.size() == 1 && handle.effects.empty() &&
      (handle.code == nullptr || usesCodeOnce || !hasSideEffects(handle.code)))
    return codes_.decode(handle, handle.roots[0]);
  Expr* placeholder = b_.make(ExprKind::Error, source->type);
  placeholders_[placeholder] = std::move(handle);
  return placeholder;
}

/// Without side effects to order, only one version of the use will run, so what is simple can stay in it.
void HandleDispatch::pinOperand(Block& setup, Expr*& operand, bool written, bool ordered) {
  HLSL2X_ENSURE_STACK(pinOperand(setup, operand, written, ordered));
  const auto pinValue = [&](Expr*& value) { value = ordered ? b_.save(setup, value) : b_.reusable(setup, value); };
  const auto found = placeholders_.find(accessRoot(operand));
  if (found == placeholders_.end()) {
    if (written)
      operand = b_.pinPlace(setup, operand, !ordered);
    else
      pinValue(operand);
  } else if (isAccess(operand)) {
    pinOperand(setup, operand->operand(0), written, ordered);
    llvm::for_each(operand->operands.drop_front(), pinValue);
  } else {
    Handle& handle = found->second;
    llvm::append_range(setup, handle.effects);
    if (handle.code != nullptr) pinValue(handle.code);
  }
}

Expr* HandleDispatch::finishUse(Expr* use) {
  if (placeholders_.empty()) return use;
  const llvm::MutableArrayRef<Expr*> operands = isAccess(use) ? llvm::MutableArrayRef(use) : use->operands;
  llvm::SmallVector<Expr*, 2> open;
  for (Expr* operand : operands)
    if (placeholders_.contains(accessRoot(operand))) open.push_back(accessRoot(operand));
  if (open.empty()) return use;

  Block setup;
  b_.at(use);
  const bool ordered = llvm::any_of(operands, hasSideEffects) || llvm::any_of(open, [&](const Expr* placeholder) {
                         const Handle& handle = placeholders_.find(placeholder)->second;
                         return !handle.effects.empty() || (handle.code != nullptr && hasSideEffects(handle.code));
                       });
  const bool assigns = use->is(ExprKind::Assign);
  for (unsigned step = 0; step < operands.size(); ++step) {
    const unsigned index = assigns ? 1 - step : step;
    Expr*& operand = operands[index];
    // An offset must stay an immediate.
    const bool isImmediate = operand->is(ExprKind::Construct) && llvm::all_of(operand->operands, [](const Expr* part) {
                               return part->is(ExprKind::Literal);
                             });
    if (!isImmediate) pinOperand(setup, operand, writesOperand(use, index), ordered);
  }
  // Derivatives need every lane of a quad, whichever root each lane has.
  const bool needsQuad =
      use->is(ExprKind::Intrinsic) && infoOf(use->intrinsic).effects == Effects::Convergent && !hasSideEffects(use);
  Expr* result = expand(use, open, needsQuad ? &setup : nullptr);
  for (const Expr* placeholder : open) placeholders_.erase(placeholder);
  return b_.sequence(std::move(setup), result);
}

Expr* HandleDispatch::expand(Expr* use, llvm::ArrayRef<Expr*> placeholders, Block* eagerly) {
  HLSL2X_ENSURE_STACK(expand(use, placeholders, eagerly));
  if (placeholders.empty()) return eagerly != nullptr ? b_.save(*eagerly, b_.clone(use)) : b_.clone(use);
  Expr* placeholder = placeholders.front();
  const Handle& handle = placeholders_.find(placeholder)->second;
  // Like Direct3D's null descriptor, a handle that was given no resource reads as zero and ignores writes.
  if (handle.roots.empty()) return use->type->isVoid() ? b_.sequence({}, nullptr) : b_.zero(use->type);
  Expr* result = nullptr;
  for (Variable* root : llvm::reverse(handle.roots)) {
    Handle chosen = {.code = handle.code, .form = handle.form};
    // A lane that has another root may hold an index that this one lacks.
    if (eagerly != nullptr && handle.roots.size() > 1)
      chosen.code = b_.conditional(codes_.is(handle, root), b_.clone(handle.code), b_.u32(0));
    *placeholder = *codes_.decode(chosen, root);
    Expr* version = expand(use, placeholders.drop_front(), eagerly);
    if (result == nullptr)
      result = version;
    else if (use->type->isVoid())
      result = b_.sequence({b_.branch(codes_.is(handle, root), {b_.run(version)}, {b_.run(result)})}, nullptr);
    else
      result = b_.conditional(codes_.is(handle, root), version, result);
  }
  return result;
}

}  // namespace hlsl2x::lower
