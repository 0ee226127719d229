#include "lower/handles/handle_roots.h"

#include <llvm/ADT/DenseMap.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/calls/function_clones.h"
#include "lower/entry/importer.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(QueryFromLoop, "ray-query-copy",
             "a ray query that is made in a loop cannot be kept in an array; trace with the array's element itself");

/// A hit object's slot counts as a query in this file.
bool holdsQuery(const Type* type) {
  return !type->isNumeric() && contains(type, [](const Type* part) { return part->isRayState(); });
}

/// A value in which each ray query is a new one, and all else is zero.
Expr* withNewQueries(Builder& b, llvm::StringRef name, const Type* type) {
  if (!holdsQuery(type)) return b.zero(type);
  if (type->isObject()) return b.use(b.module.addVariable(name, type, Storage::Static, b.range));
  return b.constructEach(type, [&](unsigned index) {
    return withNewQueries(b, type->isStruct() ? type->record->fields[index].name : name, partType(type, index));
  });
}

class Heaps {
 public:
  explicit Heaps(Module& module) : b_(module) {}

  Expr* element(Expr* use) {
    const bool coherent = use->operand(1)->value.bits != 0;
    Variable*& heap = views_[{use->type, coherent ? 1 : 0}];
    if (heap == nullptr) {
      Module& module = b_.module;
      heap = module.addVariable(module.arena.save("heap_" + describe(use->type)), module.arrayType(use->type, 0),
                                Storage::Resource, use->range);
      heap->binding->role = ResourceRole::Heap;
      heap->annotations = module.arena.make<Annotations>(Annotations{.globallyCoherent = coherent});
      heap->generated = true;
      // Reflection needs the element type as it is now, before passes change it.
      const bool samplers = use->type->is(ObjectKind::Sampler) || use->type->is(ObjectKind::ComparisonSampler);
      heap->declared = module.arena.make<Variable>(samplers ? "SamplerDescriptorHeap" : "ResourceDescriptorHeap",
                                                   Importer(module).import(heap->type));
    }
    return b_.at(use).index(b_.use(heap), use->operand(0));
  }

 private:
  Builder b_;
  llvm::DenseMap<std::pair<const Type*, int>, Variable*> views_;
};

/// A query is one global for each declaration, so a function that hands one out needs a copy for each call.
void cloneQueryMakers(Context& context) {
  Module& module = context.module;
  bool assignsQueries = false;
  forEachExpr(module, [&](Expr*& expr) { assignsQueries |= expr->is(ExprKind::Assign) && holdsQuery(expr->type); });
  const auto handsOutQuery = [&](const Function& function) {
    return holdsQuery(function.result) || llvm::any_of(function.parameters, [&](const Variable* parameter) {
             return assignsQueries && parameter->direction != Direction::In && holdsQuery(parameter->type);
           });
  };
  const size_t originals = module.functions.size();
  llvm::DenseSet<const Function*> called;
  for (size_t index = 0; index < module.functions.size(); ++index)
    forEachExpr(module.functions[index]->body, [&](Expr*& expr) {
      if (!expr->is(ExprKind::Call) || !handsOutQuery(*expr->function) || called.insert(expr->function).second) return;
      checkCloneLimit(context.diagnostics, module.functions.size() - originals, *expr->function, expr->range);
      expr->function = Builder(module).clone(expr->function);
      called.insert(expr->function);
    });
  if (module.functions.size() != originals) module.functions = reachableFunctions(rootsOf(module));
}

/// Every iteration has the same global for a query, so all elements would be the same query.
void refuseQueriesKeptFromLoops(Context& context, const Function& function) {
  forEachStmt(function.body, [&](Stmt& loop) {
    if (!loop.isLoop()) return;
    VariableSet made;
    const auto isMade = [&](const Expr* value) {
      return value->is(ExprKind::Call) || made.contains(rootVariable(value));
    };
    const auto visitStmt = [&](Stmt& stmt) {
      const Variable* local = stmt.variable;
      if (local && holdsQuery(local->type) && (!local->initialiser || isMade(local->initialiser))) made.insert(local);
    };
    forEachNode(loop.body, visitStmt, [&](Expr*& expr) {
      if (!expr->is(ExprKind::Assign) || !holdsQuery(expr->type) || !isMade(expr->operand(1))) return;
      const Expr* element = findAccess(expr->operand(0), ExprKind::Index);
      if (element && !literalValue(element->operand(1)) && !made.contains(rootVariable(element)))
        context.diagnostics.fatal(expr->range, QueryFromLoop);
    });
  });
}

void addLocalQueries(Builder& b, const Function& function) {
  // A callee may start a query that it is given as an output, which must then be the caller's.
  for (Variable* parameter : function.parameters)
    if (parameter->direction == Direction::Out && holdsQuery(parameter->type)) parameter->direction = Direction::InOut;
  forEachStmt(function.body, [&](Stmt& stmt) {
    Variable* local = stmt.variable;
    if (local == nullptr || local->initialiser != nullptr || !holdsQuery(local->type)) return;
    b.range = local->range;
    local->initialiser = withNewQueries(b, local->name, local->type);
  });
}

/// A static struct that holds queries gets them as each wrapper starts.
void addStaticQueries(Builder& b) {
  for (Variable* global : std::vector(b.module.globals)) {
    if (global->storage != Storage::Static || !global->type->withoutArrays()->isStruct() || !holdsQuery(global->type))
      continue;
    b.range = global->range;
    const Expr* value = withNewQueries(b, global->name, global->type);
    for (EntryPoint* entry : b.module.entryPoints)
      entry->function->body.insert(entry->function->body.begin(), b.store(b.use(global), b.clone(value)));
  }
}

}  // namespace

void addHandleRoots(Context& context) {
  Module& module = context.module;
  Builder b(module);
  Heaps heaps(module);
  const bool hasQueries = module.hasObjectType(ObjectKind::RayQuery) || module.hasObjectType(ObjectKind::HitObjectSlot);
  if (!hasQueries && !module.hasIntrinsic(Intrinsic::HeapResource)) return;
  if (hasQueries) cloneQueryMakers(context);
  for (Function* function : module.functions) {
    if (hasQueries) refuseQueriesKeptFromLoops(context, *function);
    if (hasQueries) addLocalQueries(b, *function);
    forEachExpr(function->body, [&](Expr*& expr) {
      if (expr->is(Intrinsic::HeapResource)) expr = heaps.element(expr);
      if (hasQueries && expr->is(ExprKind::Zero) && holdsQuery(expr->type))
        expr = withNewQueries(b.at(expr), "query", expr->type);
    });
  }
  if (hasQueries) addStaticQueries(b);
}

}  // namespace hlsl2x::lower
