#include "lower/entry/extract_entry.h"

#include <llvm/ADT/DenseSet.h>

#include "ir/fold.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/entry/importer.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// Whether every target takes the expression in a global's initialiser as it stands, and no later pass changes that.
/// Such an initialiser keeps the source's form.
bool isPlainConstant(const Expr* expr) {
  HLSL2X_ENSURE_STACK(isPlainConstant(expr));
  const bool onVectors = expr->type->isScalar() || expr->type->isVector();
  switch (expr->kind) {
    case ExprKind::Literal:
    case ExprKind::Zero: return true;
    case ExprKind::Variable:
      return onVectors && expr->variable->isConst && expr->variable->storage == Storage::Static &&
             expr->variable->initialiser != nullptr;
    case ExprKind::Splat: return onVectors ? isPlainConstant(expr->operand(0)) : literalValue(expr).has_value();
    case ExprKind::Construct: return llvm::all_of(expr->operands, isPlainConstant);
    case ExprKind::Convert: return onVectors && isFloat(expr->type->scalar) && isPlainConstant(expr->operand(0));
    case ExprKind::Unary:
      return onVectors && expr->unary == UnaryOp::Negate && expr->type->scalar != ScalarKind::Bool &&
             isPlainConstant(expr->operand(0));
    case ExprKind::Binary: {
      const bool arithmetic =
          (isArithmetic(expr->binary) && expr->binary != BinaryOp::Remainder) || isBitwise(expr->binary);
      const bool safe = expr->binary != BinaryOp::Divide || isFloat(expr->type->scalar) ||
                        literalValue(expr->operand(1)).value_or(Scalar{0}).bits != 0;
      return onVectors && arithmetic && safe && expr->type->scalar != ScalarKind::Bool &&
             llvm::all_of(expr->operands, isPlainConstant);
    }
    default: return false;
  }
}

/// Puts the globals in declaration order, except that a variable follows those that its initialiser names: sema
/// instantiates a template's static member only after it has declared the variable that needs it.
void sortGlobals(Module& module) {
  std::vector<Variable*> declared = std::exchange(module.globals, {});
  llvm::sort(declared, [](const Variable* a, const Variable* b) { return a->declared->id < b->declared->id; });
  llvm::DenseSet<const Variable*> placed;
  const auto place = [&](Variable* global, const auto& self) -> void {
    if (!placed.insert(global).second) return;
    if (global->initialiser != nullptr)
      forEachExpr(global->initialiser, [&](Expr*& expr) {
        if (expr->is(ExprKind::Variable) && expr->variable->isGlobal()) self(expr->variable, self);
      });
    module.globals.push_back(global);
  };
  // Resources keep the order of the unit's list, which decides their automatic bindings.
  for (Variable* resource : module.resources) place(resource, place);
  for (Variable* global : declared) place(global, place);
}

/// Adds the globals that an expression names, itself or in the functions that it calls and that are not yet `entered`.
void addNamedGlobals(Expr* expr, llvm::DenseSet<const Function*>& entered, VariableSet& named) {
  HLSL2X_ENSURE_STACK(addNamedGlobals(expr, entered, named));
  if (expr->is(ExprKind::Variable) && expr->variable->isGlobal()) named.insert(expr->variable);
  if (expr->is(ExprKind::Call) && entered.insert(expr->function).second)
    forEachExpr(expr->function->body, [&](Expr*& inner) { addNamedGlobals(inner, entered, named); });
}

/// Leaves each static with a constant initialiser or none, and returns the assignments that do the rest.
Block separateInitialisers(Module& module) {
  Block assignments;
  llvm::DenseSet<const Function*> entered;
  VariableSet named;
  for (Variable* global : module.globals) {
    if (global->storage != Storage::Static && global->storage != Storage::SpecConstant) continue;
    Builder b(module, global->range);
    Expr*& initialiser = global->initialiser;
    // Inline SPIR-V gives such a variable its value, so the zero below must not be folded into its uses.
    if (const InlineSpirv* spirv = global->annotations->spirv; spirv && (spirv->builtinInput || spirv->storageClass))
      global->isConst &= initialiser != nullptr;
    if (initialiser == nullptr && !containsHandle(global->type)) initialiser = b.zero(global->type);
    if (initialiser == nullptr) continue;
    if (global->storage == Storage::Static && isPlainConstant(initialiser) && !containsHandle(global->type)) continue;
    if (const std::optional<Constant> value = evaluate(initialiser)) {
      initialiser = b.constant(global->type, *value);
      continue;
    }
    forEachExpr(initialiser, [&](Expr*& expr) { addNamedGlobals(expr, entered, named); });
    assignments.push_back(b.store(b.use(global), initialiser));
    // A static that is read before its initialiser has run is zero.
    initialiser = named.contains(global) && !containsHandle(global->type) ? b.zero(global->type) : nullptr;
    global->isConst = false;
  }
  return assignments;
}

}  // namespace

std::unique_ptr<Module> extractEntry(const Module& unit, llvm::ArrayRef<EntryPoint> entryPoints) {
  auto module = std::make_unique<Module>();
  module->subobjects = unit.subobjects;
  Importer importer(*module);
  for (Variable* global : unit.globals)
    if (global->storage == Storage::Resource) importer.import(global);
  for (Variable* global : staticsThatMustRun(unit)) importer.import(global);
  for (const EntryPoint& source : entryPoints) {
    EntryPoint* entry = module->entryPoints.emplace_back(module->arena.make<EntryPoint>(source));
    entry->function = importer.import(source.function);
    if (source.patchConstantFunction != nullptr)
      entry->patchConstantFunction = importer.import(source.patchConstantFunction);
    for (const Expr*& plane : entry->clipPlanes) plane = importer.clone(plane);
  }
  importer.complete();
  module->functions = importer.calleesFirst();

  sortGlobals(*module);
  if (Block assignments = separateInitialisers(*module); !assignments.empty()) {
    Function* prologue = module->addFunction("initialiseStatics", voidType(), assignments.front()->range);
    prologue->defined = true;
    prologue->body = std::move(assignments);
    for (EntryPoint* entry : module->entryPoints) entry->prologue = prologue;
  }
  module->forms = Form::MachineTypes;
  return module;
}

}  // namespace hlsl2x::lower
