#include "lower/rays/track_hit_records.h"

#include "ir/builder.h"
#include "ir/walk.h"
#include "lower/retype.h"
#include "support/one_of.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

constexpr unsigned kObjectField = 0;
constexpr unsigned kHasRecordField = 1;

bool needsRecord(const Expr* use) {
  return use->is(Intrinsic::HitObjectInvoke) || use->is(Intrinsic::HitObjectRootConstant);
}

bool decidesRecord(const Expr* use) {
  return isOneOf(use->intrinsic, Intrinsic::HitObjectMakeNop, Intrinsic::HitObjectMakeMiss,
                 Intrinsic::HitObjectFromQuery, Intrinsic::HitObjectTraceRay, Intrinsic::HitObjectSetTableIndex);
}

bool mayNeedMissingRecord(Module& module) {
  bool mayLack = false, needs = false;
  forEachExpr(module, [&](Expr*& expr) {
    mayLack |= expr->is(Intrinsic::HitObjectFromQuery);
    needs |= needsRecord(expr);
  });
  return mayLack && needs;
}

Expr* withRecordFlag(Builder b, Expr* use) {
  if (!needsRecord(use) && !decidesRecord(use)) {
    use->operand(0) = b.member(use->operand(0), kObjectField);
    return use;
  }
  Block steps;
  Expr* hit = b.pinPlace(steps, use->operand(0), false);
  Expr* hasRecord = b.member(b.clone(hit), kHasRecordField);
  use->operand(0) = b.member(hit, kObjectField);
  if (use->is(Intrinsic::HitObjectRootConstant)) {
    // The offset's side effects happen with or without a record.
    use->operand(1) = b.reusable(steps, use->operand(1));
    return b.sequence(std::move(steps), b.conditional(hasRecord, use, b.zero(use->type)));
  }
  if (use->is(Intrinsic::HitObjectInvoke)) {
    steps.push_back(b.branch(hasRecord, {b.run(use)}));
  } else {
    steps.push_back(b.run(use));
    steps.push_back(b.store(hasRecord, b.boolean(!use->is(Intrinsic::HitObjectFromQuery))));
  }
  return b.sequence(std::move(steps), nullptr);
}

}  // namespace

void trackHitRecords(Module& module, const Type* slot) {
  if (!mayNeedMissingRecord(module)) return;
  Struct* tracked = module.addStruct("HitObject");
  tracked->fields.push_back({.name = "object", .type = slot});
  tracked->fields.push_back({.name = "hasRecord", .type = boolType()});
  retype(module, [&](const Type* type) { return type->is(ObjectKind::HitObject) ? tracked->type : type; });
  forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(Family::HitObject) && expr->given(0U)) expr = withRecordFlag(Builder(module, expr->range), expr);
  });
}

}  // namespace hlsl2x::lower
