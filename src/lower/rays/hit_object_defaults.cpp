#include "lower/rays/hit_object_defaults.h"

#include "ir/builder.h"
#include "ir/walk.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// A shader record is at most 4,096 bytes.
constexpr uint32_t kRecordWords = 1024;

class Defaults {
 public:
  explicit Defaults(Module& module) : b_(module) {}

  Expr* restate(Expr* use) {
    switch (use->intrinsic) {
      case Intrinsic::HitObjectRayFlags:
      case Intrinsic::HitObjectRayTMin:
      case Intrinsic::HitObjectRayTCurrent:
      case Intrinsic::HitObjectWorldRayOrigin:
      case Intrinsic::HitObjectWorldRayDirection:
      case Intrinsic::HitObjectTableIndex: return unlessNop(prepare(use));
      case Intrinsic::HitObjectRootConstant: return unlessNop(readRecord(prepare(use)));
      case Intrinsic::HitObjectObjectRayOrigin: return inWorldUnlessHit(use, Intrinsic::HitObjectWorldRayOrigin);
      case Intrinsic::HitObjectObjectRayDirection: return inWorldUnlessHit(use, Intrinsic::HitObjectWorldRayDirection);
      case Intrinsic::HitObjectObjectToWorld:
      case Intrinsic::HitObjectWorldToObject: return ifHit(prepare(use), identity(use->type));
      case Intrinsic::HitObjectGeometryIndex:
      case Intrinsic::HitObjectInstanceIndex:
      case Intrinsic::HitObjectInstanceId:
      case Intrinsic::HitObjectPrimitiveIndex:
      case Intrinsic::HitObjectHitKind: return ifHit(prepare(use), b_.zero(use->type));
      case Intrinsic::HitObjectAttributes: return attributes(prepare(use));
      case Intrinsic::HitObjectSetTableIndex: return setTableIndex(prepare(use));
      case Intrinsic::HitObjectFromQuery: return fromQuery(prepare(use));
      default: return use;
    }
  }

  /// What must run before the result of `restate`.
  Block takeSetup() { return std::exchange(setup_, {}); }

 private:
  Expr* prepare(Expr* use) {
    hit_ = use->operand(0) = b_.at(use).pinPlace(setup_, use->operand(0));
    makeReusable(b_, setup_, use->operands.drop_front());
    return use;
  }

  Expr* ask(Intrinsic question, const Type* type = boolType()) { return b_.intrinsic(question, type, b_.clone(hit_)); }
  Expr* ifHit(Expr* value, Expr* otherwise) { return b_.conditional(ask(Intrinsic::HitObjectIsHit), value, otherwise); }
  Expr* unlessNop(Expr* value) { return b_.conditional(ask(Intrinsic::HitObjectIsNop), b_.zero(value->type), value); }

  Expr* inWorldUnlessHit(Expr* use, Intrinsic inWorld) {
    prepare(use);
    return ifHit(use, unlessNop(ask(inWorld, use->type)));
  }

  Expr* identity(const Type* type) {
    return b_.constructEach(type, [&](unsigned row) {
      return b_.constructEach(partType(type), [&](unsigned column) { return b_.f32(row == column ? 1 : 0); });
    });
  }

  Expr* readRecord(Expr* use) {
    Module& module = b_.module;
    const Type* pointer = module.objectType({.kind = ObjectKind::BufferPointer, .parameter = sizeof(uint32_t)},
                                            module.arrayType(uintType(), kRecordWords));
    return b_.index(b_.contents(ask(Intrinsic::HitObjectRecord, pointer)),
                    b_.binary(BinaryOp::ShiftRight, use->operand(1), b_.u32(2)));
  }

  Expr* branch(Expr* condition, Expr* then, Expr* otherwise) {
    Stmt* choice = b_.branch(condition, {b_.run(then)});
    if (otherwise != nullptr) choice->otherwise = {b_.run(otherwise)};
    return b_.sequence({choice}, nullptr);
  }

  Expr* attributes(Expr* use) {
    Expr* cleared = b_.assign(b_.clone(use->operand(1)), b_.zero(use->operand(1)->type));
    return branch(ask(Intrinsic::HitObjectIsHit), use, cleared);
  }

  Expr* setTableIndex(Expr* use) {
    return branch(b_.unary(UnaryOp::Not, ask(Intrinsic::HitObjectIsNop)), use, nullptr);
  }

  Expr* fromQuery(Expr* use) {
    if (use->given(3U) == nullptr) {
      if (unusedAttributes_ == nullptr) {
        unusedAttributes_ = b_.module.addVariable("unusedAttributes", vectorType(ScalarKind::Float, 2),
                                                  Storage::HitObjectAttribute, use->range);
        unusedAttributes_->generated = true;
        for (EntryPoint* entry : b_.module.entryPoints)
          if ((traits::bit(entry->stage) & traits::Tracers) != 0) entry->interface.push_back(unusedAttributes_);
      }
      use->operand(3) = b_.use(unusedAttributes_);
    }
    Expr* status = b_.intrinsic(Intrinsic::QueryHitType, uintType(), {b_.clone(use->operand(1)), b_.boolean(true)});
    return branch(b_.binary(BinaryOp::NotEqual, status, b_.u32(0)), use, ask(Intrinsic::HitObjectMakeNop, voidType()));
  }

  Builder b_;
  Block setup_;
  const Expr* hit_ = nullptr;
  Variable* unusedAttributes_ = nullptr;
};

}  // namespace

void addHitObjectDefaults(Module& module) {
  Defaults defaults(module);
  forEachExpr(module, [&](Expr*& expr) {
    if (!expr->is(Family::HitObject)) return;
    Expr* restated = defaults.restate(expr);
    expr = Builder(module, restated->range).sequence(defaults.takeSetup(), restated);
  });
}

}  // namespace hlsl2x::lower
