#include "lower/handles/resolve_handles.h"

#include "ir/cloner.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/calls/function_clones.h"
#include "lower/handles/handle_dispatch.h"
#include "lower/handles/handle_roots.h"
#include "lower/handles/non_uniform.h"
#include "lower/handles/split_handles.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using Instance = HandleFlow::Instance;

HLSL2X_ERROR(UnboundedArrayCopied, "unbounded-array-copy",
             "an unbounded array of resources cannot be copied; index it instead");

/// What all the rewritten functions share.
struct Resolution {
  explicit Resolution(Context& compile) : context(compile), flow(compile), codes(compile.module), clones(compile) {}

  const Type* withCodes(const Type* type);
  Function* rewritten(Instance& instance);

  Context& context;
  HandleFlow flow;
  HandleCodes codes;
  FunctionClones clones;
  Footprints footprints;
  llvm::DenseMap<const Type*, const Type*> structs;
  llvm::DenseMap<const Instance*, Function*> functions;
  llvm::DenseMap<const Variable*, Variable*> statics;
};

/// Copies one instance of a function, with codes for its handles.
class Rewriter final : public Cloner {
 public:
  using Cloner::clone;

  Rewriter(Resolution& shared, Instance& instance)
      : Cloner(shared.context.module),
        shared_(shared),
        instance_(instance),
        dispatch_(shared.codes, shared.context.diagnostics) {}

  void rewriteInto(Function& copy) {
    const Function& source = *instance_.function;
    for (const Variable* parameter : source.parameters)
      if (!isErased(*parameter)) copy.parameters.push_back(cloneVariable(*parameter));
    copy.body = clone(source.body);
    if (copy.result != source.result && copy.result->isVoid() && !copy.body.empty() &&
        copy.body.back()->is(StmtKind::Return))
      copy.body.pop_back();
  }

  /// A handle that is used as a value is being put into a struct or an array.
  Expr* clone(const Expr* expr) override {
    HLSL2X_ENSURE_STACK(clone(expr));
    if (expr == nullptr) return nullptr;
    if (expr->type->isHandle()) return encode(expr, CodeForm::Tagged);
    if (namesRoot(expr)) return encodeElements(cloneUse(expr));
    if (expr->is(ExprKind::Call)) return cloneCall(expr);
    if (expr->is(BinaryOp::Comma) && expr->operand(0)->type->isHandle()) {
      Stmt* first = b().run(encode(expr->operand(0), CodeForm::None));
      return b().sequence({first}, clone(expr->operand(1)));
    }
    if (isAccess(expr) && accessedBuffer(expr) != nullptr) return dispatch_.finishUse(cloneUse(expr));
    if (!expr->is(ExprKind::Intrinsic) && !expr->is(ExprKind::Assign) && !isIncrement(expr)) return Cloner::clone(expr);
    Expr* copy = shallowCopy(expr);
    for (unsigned index = 0; index < copy->operands.size(); ++index) {
      const Expr* operand = expr->operand(index);
      copy->operand(index) =
          operand->type->isHandle() || writesOperand(expr, index) ? cloneUse(operand) : clone(operand);
    }
    return dispatch_.finishUse(copy);
  }

 private:
  Builder& b() { return shared_.codes.b; }

  const Type* mapType(const Type* type) override { return shared_.withCodes(type); }

  Variable* mapVariable(Variable* variable) override {
    if (shared_.flow.handleCount(variable->type) == 0 || isHandleRoot(*variable)) return variable;
    Variable*& copy = shared_.statics[variable];
    if (copy == nullptr) {
      copy = cloneVariable(*variable);
      copy->isConst = false;
      copy->initialiser = b().zero(copy->type);
    }
    return copy;
  }

  Roots rootsOf(const Expr* handle) { return shared_.flow.valueOf(instance_, handle).front(); }

  CodeForm formOf(Instance& instance, const Variable& variable) {
    if (variable.direction != Direction::In || shared_.flow.isPassedAsOutput(variable)) return CodeForm::Tagged;
    return formFor(shared_.flow.valueOf(instance, variable).front());
  }

  bool isErased(const Variable& variable) {
    return variable.type->isHandle() && formOf(instance_, variable) == CodeForm::None;
  }

  Expr* encode(const Expr* handle, CodeForm form) {
    Handle parts = handleOf(handle);
    b().at(handle);
    return shared_.codes.encode(std::move(parts), form);
  }

  Expr* shallowCopy(const Expr* expr) {
    Expr* copy = b().module.arena.make<Expr>(*expr);
    copy->operands = b().module.arena.copy<Expr*>(expr->operands);
    if (!namesRoot(expr)) copy->type = mapType(expr->type);
    return copy;
  }

  /// Copies a handle or a place that is used, not copied. The result may start from a placeholder.
  Expr* cloneUse(const Expr* expr) {
    HLSL2X_ENSURE_STACK(cloneUse(expr));
    if (expr->type->isHandle() && !namesRoot(expr)) return dispatch_.name(handleOf(expr), expr);
    if (!namesRoot(expr) && accessedBuffer(expr) == nullptr) return clone(expr);
    Expr* copy = shallowCopy(expr);
    for (unsigned index = 0; index < copy->operands.size(); ++index)
      copy->operand(index) = index == 0 ? cloneUse(expr->operand(0)) : clone(expr->operand(index));
    return copy;
  }

  Expr* encodeElements(Expr* direct) {
    if (!direct->type->isArray())
      return shared_.codes.encode({.roots = {rootVariable(direct)}, .direct = direct}, CodeForm::Tagged);
    if (direct->type->length == 0) shared_.context.diagnostics.fatal(direct->range, UnboundedArrayCopied);
    Block setup;
    direct = b().at(direct).pinPlace(setup, direct);
    Expr* codes = b().constructEach(mapType(direct->type),
                                    [&](unsigned index) { return encodeElements(b().part(b().clone(direct), index)); });
    return b().sequence(std::move(setup), codes);
  }

  Expr* cloneCall(const Expr* call) {
    if (!shared_.flow.involves(call->function)) {
      // An inline SPIR-V instruction takes its handles as they are.
      Expr* copy = shallowCopy(call);
      for (Expr*& argument : copy->operands) argument = call->function->defined ? clone(argument) : cloneUse(argument);
      return dispatch_.finishUse(copy);
    }
    Instance& callee = shared_.flow.calleeOf(instance_, call);
    ExprList arguments;
    Block setup;
    for (const auto [argument, parameter] : llvm::zip(call->operands, call->function->parameters)) {
      if (!parameter->type->isHandle() || parameter->direction != Direction::In) {
        arguments.push_back(parameter->type->isHandle() ? Cloner::clone(argument) : clone(argument));
        continue;
      }
      const CodeForm form = formOf(callee, *parameter);
      Expr* code = encode(argument, form);
      if (form != CodeForm::None) {
        arguments.push_back(code);
      } else if (!code->statements->empty()) {
        saveInputs(setup, arguments, *shared_.rewritten(callee));
        llvm::append_range(setup, *code->statements);
      }
    }
    Function* target = shared_.rewritten(callee);
    return b().at(call).sequence(std::move(setup), b().at(call).call(target, arguments));
  }

  void saveInputs(Block& setup, llvm::MutableArrayRef<Expr*> arguments, const Function& callee) {
    for (const auto [argument, parameter] : llvm::zip(arguments, callee.parameters))
      if (parameter->direction == Direction::In) argument = b().save(setup, argument);
  }

  Handle handleOf(const Expr* expr) {
    HLSL2X_ENSURE_STACK(handleOf(expr));
    if (namesRoot(expr)) return {.roots = {rootVariable(expr)}, .direct = cloneUse(expr)};
    const bool storesIntoPart =
        expr->is(ExprKind::Assign) && isAccess(expr->operand(0)) && !namesRoot(expr->operand(0));
    if (expr->is(ExprKind::Sequence) || expr->is(BinaryOp::Comma) || (expr->is(ExprKind::Assign) && !storesIntoPart))
      return handleAfterEffects(expr);
    Handle handle = {.roots = rootsOf(expr)};
    handle.form = formFor(handle.roots);
    Expr* value = nullptr;
    if (expr->is(ExprKind::Conditional) || expr->is(Intrinsic::Select)) {
      value = choice(expr, handle.form);
    } else if (expr->is(ExprKind::Call)) {
      value = cloneCall(expr);
    } else if (handle.form != CodeForm::None || hasSideEffects(expr)) {
      value = storesIntoPart ? assignCode(expr, CodeForm::Tagged) : Cloner::clone(expr);
      if (handle.form != CodeForm::None)
        handle.form = expr->is(ExprKind::Variable) ? formOf(instance_, *expr->variable) : CodeForm::Tagged;
    }
    if (handle.form != CodeForm::None)
      handle.code = value;
    else if (value != nullptr && shared_.footprints.of(value).writes != 0)
      handle.effects.push_back(b().run(value));
    return handle;
  }

  Handle handleAfterEffects(const Expr* expr) {
    Block effects;
    if (expr->is(ExprKind::Sequence))
      effects = clone(*expr->statements);
    else
      appendEffects(expr->is(ExprKind::Assign) ? expr : expr->operand(0), effects);
    Handle handle = handleOf(expr->operand(expr->is(BinaryOp::Comma) ? 1 : 0));
    handle.effects.insert(handle.effects.begin(), effects.begin(), effects.end());
    return handle;
  }

  Expr* choice(const Expr* expr, CodeForm form) {
    Expr* condition = clone(expr->operand(0));
    Expr* then = encode(expr->operand(1), form);
    Expr* otherwise = encode(expr->operand(2), form);
    if (form != CodeForm::None) return b().conditional(condition, then, otherwise);
    return b().sequence({b().branch(condition, *then->statements, *otherwise->statements)}, nullptr);
  }

  Expr* assignCode(const Expr* assignment, CodeForm form) {
    Expr* code = encode(assignment->operand(1), form);
    if (form == CodeForm::None) return code;
    Expr* place = Cloner::clone(assignment->operand(0));
    return b().at(assignment).assign(place, code);
  }

  /// For an expression whose value is not used.
  void appendEffects(const Expr* expr, Block& block) {
    Expr* effects = nullptr;
    if (!expr->type->isHandle()) {
      effects = clone(expr);
    } else if (!expr->is(ExprKind::Assign) || namesRoot(expr->operand(0))) {
      effects = encode(expr->is(ExprKind::Assign) ? expr->operand(1) : expr, CodeForm::None);
    } else {
      const Expr* place = expr->operand(0);
      effects =
          assignCode(expr, place->is(ExprKind::Variable) ? formOf(instance_, *place->variable) : CodeForm::Tagged);
    }
    appendRun(effects, block);
  }

  void appendRun(Expr* expr, Block& block) {
    if (expr->is(ExprKind::Sequence) && expr->operands.empty())
      llvm::append_range(block, *expr->statements);
    else
      block.push_back(b().at(expr).run(expr));
  }

  void cloneStatement(const Stmt& stmt, Block& block) override {
    const Variable* local = stmt.variable;
    if (stmt.is(StmtKind::Expr) && stmt.expr->type->isHandle()) return appendEffects(stmt.expr, block);
    if (stmt.is(StmtKind::Return) && stmt.expr != nullptr && stmt.expr->type->isHandle()) {
      const CodeForm form = formFor(instance_.result.front());
      Expr* code = encode(stmt.expr, form);
      if (form == CodeForm::None) appendRun(code, block);
      block.push_back(b().statement(StmtKind::Return, form == CodeForm::None ? nullptr : code));
      return;
    }
    if (local == nullptr || !local->type->isHandle()) return Cloner::cloneStatement(stmt, block);
    const CodeForm form = formOf(instance_, *local);
    Variable* copy = form != CodeForm::None ? cloneVariable(*local) : nullptr;
    Expr* code = local->initialiser != nullptr ? encode(local->initialiser, form) : nullptr;
    b().range = stmt.range;
    if (copy != nullptr) {
      copy->initialiser = code;
      block.push_back(b().declare(copy));
    } else if (code != nullptr) {
      appendRun(code, block);
    }
  }

  Resolution& shared_;
  Instance& instance_;
  HandleDispatch dispatch_;
};

const Type* Resolution::withCodes(const Type* type) {
  if (flow.handleCount(type) == 0) return type;
  if (type->isHandle()) return uintType();
  if (type->isArray()) return context.module.arrayType(withCodes(type->element), type->length);
  if (const Type* known = structs.lookup(type)) return known;
  Struct* copy = context.module.addStruct(type->record->name, type->record->range);
  copy->annotations = type->record->annotations;
  copy->fields = type->record->fields;
  for (Field& field : copy->fields) field.type = withCodes(field.type);
  return structs[type] = copy->type;
}

Function* Resolution::rewritten(Instance& instance) {
  if (Function* known = functions.lookup(&instance)) return known;
  const Function& source = *instance.function;
  std::string purpose;
  for (const HandleValue& argument : instance.arguments)
    for (const Roots& roots : argument)
      if (roots.size() == 1) purpose += "_" + roots[0]->name.str();
  const bool erased = source.result->isHandle() && formFor(instance.result.front()) == CodeForm::None;
  Function* copy =
      clones.add(source, erased ? voidType() : withCodes(source.result), std::move(purpose), instance.firstCall);
  functions[&instance] = copy;
  Rewriter(*this, instance).rewriteInto(*copy);
  return copy;
}

}  // namespace

void resolveHandles(Context& context) {
  Module& module = context.module;
  splitReassignedHandles(module);
  addHandleRoots(context);
  Resolution resolution(context);
  if (resolution.flow.involvesAny()) {
    resolution.flow.solve(rootsOf(module));
    for (EntryPoint* entry : module.entryPoints)
      for (Function** root : {&entry->prologue, &entry->patchConstantFunction, &entry->function})
        if (resolution.flow.involves(*root)) *root = resolution.rewritten(resolution.flow.instanceOf(**root));
    resolution.clones.nameClones();
    std::erase_if(module.functions, [&](const Function* function) { return resolution.flow.involves(function); });
  }
  std::erase_if(module.globals, [&](const Variable* global) {
    return !isHandleRoot(*global) && resolution.flow.handleCount(global->type) != 0;
  });
  placeNonUniformMarks(module);
}

}  // namespace hlsl2x::lower
