#include "lower/rays/start_hit_objects.h"

#include "ir/builder.h"
#include "ir/walk.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Makes each hit object in a place a nop. With `clearsRest`, all else in it becomes zero.
void start(Builder& b, Block& block, Expr* place, bool clearsRest) {
  const Type* type = place->type;
  if (!containsHitObject(type)) {
    if (clearsRest) block.push_back(b.store(place, b.zero(type)));
  } else if (type->isObject()) {
    block.push_back(b.run(b.intrinsic(Intrinsic::HitObjectMakeNop, voidType(), place)));
  } else if (type->isStruct()) {
    for (unsigned field = 0; field < partCount(type); ++field)
      start(b, block, b.member(b.clone(place), field), clearsRest);
  } else {
    Stmt* loop = b.countedLoop(type->length, [&](Variable* counter, Block& body) {
      start(b, body, b.index(place, b.use(counter)), clearsRest);
    });
    loop->hint = ControlHint::Unroll;
    block.push_back(loop);
  }
}

void startLocals(Builder& b, Block& block) {
  Block started;
  for (Stmt* stmt : block) {
    started.push_back(stmt);
    // What the compiler declares, it fills at once.
    Variable* local = stmt->variable;
    if (local == nullptr || local->generated || local->initialiser != nullptr) continue;
    b.range = stmt->range;
    start(b, started, b.use(local), false);
  }
  block = std::move(started);
}

}  // namespace

void startHitObjects(Context& context) {
  Module& module = context.module;
  Builder b(module);
  for (Variable* global : module.globals) {
    if (!containsHitObject(global->type)) continue;
    b.range = global->range;
    global->initialiser = nullptr;
    global->isConst = false;
    for (EntryPoint* entry : module.entryPoints) {
      Block steps;
      if (isRayStage(entry->stage)) start(b, steps, b.use(global), true);
      entry->function->body.insert(entry->function->body.begin(), steps.begin(), steps.end());
    }
  }
  for (Function* function : module.functions)
    forEachBlock(function->body, [&](Block& block) { startLocals(b, block); });
  forEachExpr(module, [&](Expr*& expr) {
    if (!expr->is(ExprKind::Zero) || !containsHitObject(expr->type)) return;
    Block steps;
    Variable* empty = b.at(expr).local(steps, "hit", expr->type);
    start(b, steps, b.use(empty), true);
    expr = b.sequence(std::move(steps), b.use(empty));
  });
}

}  // namespace hlsl2x::lower
