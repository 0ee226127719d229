#include "lower/calls/specialise_calls.h"

#include <map>

#include "ir/cloner.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/analysis/changed_copies.h"
#include "lower/calls/function_clones.h"
#include "lower/calls/immediates.h"
#include "lower/entry/interpolants.h"
#include "support/containers.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(AtomicOnPrivateMemory, "atomic-destination",
             "the destination of '{0}' must be groupshared or in a writable resource");

HLSL2X_ERROR(InterpolantChanged, "interpolant-operand",
             "the operand of '{0}' must be an input of the pixel shader, and this one may have been changed");

/// Why a parameter's argument may have to be built into the callee.
enum class Need : uint8_t {
  None,
  Table,        ///< A large value that is only read: worth reading in place if it cannot change.
  Object,       ///< A Reference: a copy serves unless the object is global.
  Identity,     ///< An atomic's destination, or an array of handles.
  Interpolant,  ///< The callee must be able to trace it to a stage input.
  Constant,
};

/// The variable that a value was copied from, through the initialisers of locals.
const Variable* originOf(const Expr* value) {
  HLSL2X_ENSURE_STACK(originOf(value));
  const Variable* root = rootVariable(value);
  const bool copied = root != nullptr && root->storage == Storage::Local && root->initialiser != nullptr;
  const Variable* source = copied && rootVariable(root->initialiser) != root ? originOf(root->initialiser) : nullptr;
  return source != nullptr ? source : root;
}

constexpr Tex kOffsets[] = {Tex::Offset, Tex::Offset1, Tex::Offset2, Tex::Offset3};

/// Whether the node is an intrinsic that asks more of an operand than its value.
bool isSpecialIntrinsic(const Expr* expr) {
  if (!expr->is(ExprKind::Intrinsic)) return false;
  if (!takesTexOperands(expr->intrinsic)) return isAtomic(expr->intrinsic) || readsInterpolant(expr);
  return llvm::any_of(kOffsets, [&](Tex offset) { return expr->given(offset) != nullptr; });
}

/// Whether an operand of an inline SPIR-V instruction is a literal, or a scope or semantics that must be a constant.
bool takesConstant(const Function& instruction, size_t operand) {
  struct Run {
    uint32_t firstOpcode, lastOpcode, firstOperand, lastOperand;
  };
  constexpr Run kScopesAndSemantics[] = {
      {224, 225, 0, 2},                                            // Barriers.
      {227, 242, 1, 2},   {5614, 5615, 1, 2}, {6035, 6035, 1, 2},  // Atomics.
      {230, 231, 3, 3},                                            // The second semantics of a comparing exchange.
      {333, 366, 0, 0},   {4431, 4431, 0, 0},                      // Operations of a subgroup.
      {5056, 5056, 0, 0},                                          // OpReadClockKHR.
  };
  if (const InlineSpirv* own = instruction.parameters[operand]->annotations->spirv; own && own->literal) return true;
  const InlineSpirv* spirv = instruction.annotations->spirv;
  return spirv && spirv->opcode && spirv->instructionSet.empty() &&
         llvm::any_of(kScopesAndSemantics, [&](const Run& run) {
           return *spirv->opcode >= run.firstOpcode && *spirv->opcode <= run.lastOpcode &&
                  operand >= run.firstOperand && operand <= run.lastOperand;
         });
}

bool isGlobalPlace(const Expr* expr) {
  const Variable* root = rootVariable(expr);
  return accessedBuffer(expr) != nullptr || (root != nullptr && root->isGlobal());
}

void runOnReturn(Builder& b, Block& body, llvm::ArrayRef<Expr*> effects) {
  forEachBlock(body, [&](Block& block) {
    for (Stmt*& stmt : block) {
      if (!stmt->is(StmtKind::Return)) continue;
      Stmt* ending = b.statement(StmtKind::Block);
      if (stmt->expr != nullptr) stmt->expr = b.save(ending->body, stmt->expr);
      for (const Expr* effect : effects) ending->body.push_back(b.run(b.clone(effect)));
      ending->body.push_back(std::exchange(stmt, ending));
    }
  });
  if (!fallsThrough(body)) return;
  for (Expr* effect : effects) body.push_back(b.run(effect));
}

/// An argument that is built into a clone: an expression whose run-time parts are passed in its place.
struct Pattern {
  Expr* expr = nullptr;
  llvm::SmallVector<Expr**, 2> holes;
  bool isCopy = false;                     ///< The parameter becomes a local with this initialiser.
  llvm::ArrayRef<unsigned> changedFields;  ///< Of such a local. They come from the argument, which is passed too.
  bool isCopiedBack = false;               ///< Such a local is assigned to the argument when the clone returns.

  bool passesArgument() const { return expr == nullptr || !changedFields.empty() || isCopiedBack; }
};

class Substituter final : public Cloner {
 public:
  using Cloner::Cloner;

  llvm::DenseMap<const Variable*, const Expr*> places;

 private:
  Expr* finish(Expr* copy) override {
    const Expr* place = copy->is(ExprKind::Variable) ? places.lookup(copy->variable) : nullptr;
    return place != nullptr ? builder_.clone(place) : copy;
  }
};

class Specialiser {
 public:
  explicit Specialiser(Context& context) : context_(context), b_(context.module), clones_(context) {
    for (const EntryPoint* entry : context.module.entryPoints) hasMeshOutputs_ |= entry->stage == Stage::Mesh;
  }

  void run() {
    Module& module = context_.module;
    const std::vector<Function*> calleesFirst = module.functions;
    for (Function* function : calleesFirst) findNeeds(*function);
    if (!feedingStatics_.empty()) markUnchangedStatics();

    // Callers first, so that every clone of a function is made before the function itself is edited.
    insertAll(called_, rootsOf(module));
    std::vector<Function*> kept;
    for (Function* function : llvm::reverse(calleesFirst)) {
      for (Function* clone : pending_.lookup(function)) specialiseIn(*kept.emplace_back(clone), *function);
      if (called_.contains(function)) specialiseIn(*kept.emplace_back(function), *function);
    }
    clones_.nameClones();
    module.functions.assign(kept.rbegin(), kept.rend());
  }

 private:
  bool needsConstant(const Variable& parameter) const { return needs_.lookup(&parameter) == Need::Constant; }

  void demand(const Variable* variable, Need need) {
    if (variable != nullptr && variable->storage == Storage::Parameter)
      needs_[variable] = std::max(needs_[variable], need);
  }

  void findNeeds(Function& function) {
    if (!function.defined) {
      for (const auto [index, parameter] : llvm::enumerate(function.parameters))
        if (takesConstant(function, index)) demand(parameter, Need::Constant);
      return;
    }
    std::vector<const Expr*> uses;
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Call) || isSpecialIntrinsic(expr)) uses.push_back(expr);
    });
    VariableSet feeding;
    if (llvm::any_of(uses, [&](const Expr* use) { return mayNeedWork(use); })) {
      if (auto found = variablesFeedingImmediates(function.body, [&](const Variable& v) { return needsConstant(v); })) {
        feeding = std::move(*found);
        withImmediates_.insert(&function);
      }
      for (const Variable* variable : feeding)
        if (variable->storage == Storage::Static && !variable->isConst) feedingStatics_.insert(variable);
    } else {
      std::vector<const Function*>& callees = plainCallees_[&function];
      for (const Expr* call : uses) callees.push_back(call->function);
    }
    findNeedsOfParameters(function, feeding);
    for (const Expr* use : uses) findNeeds(use);
  }

  /// Tables of offsets are often declared `static` without `const`.
  void markUnchangedStatics() {
    for (const Function* function : context_.module.functions)
      for (const Variable* written : writtenVariables(function->body)) feedingStatics_.erase(written);
    for (Variable* global : context_.module.globals)
      if (global->initialiser != nullptr && feedingStatics_.contains(global)) global->isConst = true;
  }

  bool mayNeedWork(const Expr* use) const {
    if (!use->is(ExprKind::Call)) return true;
    return llvm::any_of(use->function->parameters, [&](const Variable* parameter) {
      return needs_.contains(parameter) || (hasMeshOutputs_ && parameter->direction != Direction::In);
    });
  }

  void findNeedsOfParameters(Function& function, const VariableSet& feeding) {
    std::optional<VariableSet> written;
    for (Variable* parameter : function.parameters) {
      const bool isHandle = parameter->type->withoutArrays()->isHandle();
      const bool isReference = parameter->direction == Direction::Reference;
      const bool takesIdentity = isReference || (isHandle && parameter->direction == Direction::InOut);
      const bool isHandleArray = isHandle && parameter->type->isArray();
      const bool isLarge = isTable(parameter->type);
      if (!takesIdentity && !isHandleArray && !isLarge && !feeding.contains(parameter)) continue;

      if (!written) written = writtenVariables(function.body);
      if (isReference) demand(parameter, Need::Object);
      if (takesIdentity) parameter->direction = written->contains(parameter) ? Direction::InOut : Direction::In;
      if (written->contains(parameter)) continue;
      if (isHandleArray) demand(parameter, Need::Identity);
      if (parameter->direction != Direction::In) continue;
      if (isLarge) demand(parameter, Need::Table);
      if (feeding.contains(parameter) && needs_.lookup(parameter) <= Need::Table) demand(parameter, Need::Constant);
    }
  }

  /// A cast or a constructor may stand between the inputs and the operation.
  void demandInterpolants(const Expr* value) {
    HLSL2X_ENSURE_STACK(demandInterpolants(value));
    const Expr* root = accessRoot(value);
    if (root->is(ExprKind::Variable)) return demand(originOf(value), Need::Interpolant);
    if (isOneOf(root->kind, ExprKind::Convert, ExprKind::Splat, ExprKind::Construct))
      for (const Expr* operand : root->operands) demandInterpolants(operand);
  }

  void findNeeds(const Expr* expr) {
    const auto demandIdentity = [&](const Expr* place) {
      const Variable* root = accessedBuffer(place) == nullptr ? rootVariable(place) : nullptr;
      if (root != nullptr && root->direction != Direction::In) demand(root, Need::Identity);
    };
    if (expr->is(ExprKind::Intrinsic) && isAtomic(expr->intrinsic)) demandIdentity(expr->operand(0));
    if (readsInterpolant(expr)) demandInterpolants(expr->operand(0));
    if (!expr->is(ExprKind::Call)) return;
    for (const auto [argument, parameter] : llvm::zip(expr->operands, expr->function->parameters)) {
      const Need need = needs_.lookup(parameter);
      if (need == Need::Identity || parameter->direction == Direction::Reference) demandIdentity(argument);
      if (need == Need::Interpolant) demand(originOf(argument), need);
    }
  }

  void specialiseIn(Function& function, const Function& origin) {
    if (const auto plain = plainCallees_.find(&origin); plain != plainCallees_.end())
      return insertAll(called_, plain->second);
    if (withImmediates_.contains(&origin))
      exposeImmediates(context_, function, [&](const Variable& v) { return needsConstant(v); });
    if (b_.module.hasIntrinsic(Family::Interpolant))
      changed_ = findChangedCopies(b_, function, [&](const Expr* node, unsigned operand) {
        if (!node->is(ExprKind::Call)) return operand == 0 && readsInterpolant(node);
        return needs_.lookup(node->function->parameters[operand]) == Need::Interpolant;
      });
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Call)) specialise(expr);
      if (!expr->is(ExprKind::Intrinsic)) return;
      if (readsInterpolant(expr) && changed_.contains(expr->operand(0)))
        context_.diagnostics.report(expr->operand(0)->range, InterpolantChanged, infoOf(expr->intrinsic).name);
      if (isAtomic(expr->intrinsic) && addressSpaceOf(expr->operand(0)) == AddressSpace::Thread)
        context_.diagnostics.report(expr->operand(0)->range, AtomicOnPrivateMemory, infoOf(expr->intrinsic).name);
      if (takesTexOperands(expr->intrinsic))
        for (const Tex offset : kOffsets) foldInPlace(expr->operand(offset));
    });
  }

  bool foldInPlace(Expr*& expr) {
    const std::optional<Constant> value = evaluate(expr);
    if (value) expr = b_.at(expr).constant(expr->type, *value);
    return value.has_value();
  }

  void specialise(Expr*& call) {
    Function* callee = call->function;
    if (!mayNeedWork(call)) {
      called_.insert(callee);
      return;
    }
    llvm::SmallVector<Pattern, 8> patterns(call->operands.size());
    std::string key, purpose;
    Block setup;
    for (unsigned index = 0; index < patterns.size(); ++index) {
      const Variable& parameter = *callee->parameters[index];
      Expr*& argument = call->operand(index);
      Pattern& pattern = patterns[index];
      if (!choosePattern(parameter, argument, pattern) || !callee->defined) {
        pattern = {};
        // A method may change a temporary or a constant object, and then changes a copy.
        const bool writable = isPlace(argument) && !isReadOnly(argument);
        if (parameter.direction == Direction::InOut && needs_.lookup(&parameter) != Need::None && !writable)
          argument = b_.use(b_.at(argument).local(setup, "object", argument->type, argument));
        continue;
      }
      key += (pattern.isCopiedBack ? "<" : "|") + std::to_string(index);
      describePattern(pattern.expr, pattern, key, purpose);
      for (const unsigned field : pattern.changedFields) key += "!" + std::to_string(field);
    }
    if (key.empty()) {
      called_.insert(callee);
    } else {
      ExprList arguments;
      for (const auto [argument, pattern] : llvm::zip(call->operands, patterns)) {
        if (pattern.passesArgument()) arguments.push_back(argument);
        for (Expr** hole : pattern.holes) arguments.push_back(*hole);
      }
      Function*& clone = byKey_[{callee->id, key}];
      if (clone == nullptr) clone = makeClone(*callee, patterns, purpose, call->range);
      call = b_.at(call).call(clone, arguments);
    }
    call = b_.sequence(std::move(setup), call);
  }

  bool choosePattern(const Variable& parameter, Expr*& argument, Pattern& pattern) {
    const Need need = needs_.lookup(&parameter);
    const bool written = parameter.direction != Direction::In;
    // Other threads write the rest of a mesh output, which a copy would undo.
    const Variable* root = rootVariable(argument);
    const bool isOutput = written && root != nullptr && root->storage == Storage::Output && root->varying == nullptr;
    if ((need == Need::None && !isOutput) || argument->type != parameter.type) return false;

    const bool isTraced = need == Need::Interpolant && !(written && isGlobalPlace(argument));
    pattern.isCopy = need == Need::Constant || isTraced;
    pattern.isCopiedBack = isTraced && written;
    if (need == Need::Constant && !foldInPlace(argument)) return false;
    if (const auto changed = changed_.find(argument); changed != changed_.end()) {
      if (!argument->type->isStruct() || !pattern.isCopy) return false;
      pattern.changedFields = changed->second;
    }
    pattern.expr = isTraced ? traced(b_.clone(argument)) : argument;
    if (need == Need::Constant) return true;
    if (!isGlobalPlace(pattern.expr)) return false;
    if (need == Need::Table) return isReadOnly(argument);
    // An object that cannot change is as well copied, unless that means copying arrays.
    if (need == Need::Object && isReadOnly(argument))
      return !written && contains(argument->type, [](const Type* part) { return part->isArray(); });
    return !written || !isReadOnly(argument);
  }

  Expr* traced(Expr* value) {
    HLSL2X_ENSURE_STACK(traced(value));
    Expr* root = accessRoot(value);
    if (root->is(ExprKind::Variable) && originOf(root) != root->variable)
      *root = *traced(replay(b_, root->variable->initialiser));
    return value;
  }

  /// Finds the pattern's run-time parts, and spells out the rest of it as a key.
  static void describePattern(Expr*& expr, Pattern& pattern, std::string& key, std::string& purpose) {
    key += static_cast<char>('a' + static_cast<unsigned>(expr->kind));
    if (expr->is(ExprKind::Variable) && expr->variable->isGlobal()) {
      key += std::to_string(expr->variable->id);
      purpose += "_" + expr->variable->name.str();
    } else if (isAccess(expr)) {
      key += std::to_string(expr->value.bits) + describe(expr->type);
      describePattern(expr->operand(0), pattern, key, purpose);
      for (Expr*& index : expr->operands.drop_front()) {
        // Sharing a clone between elements is worth a parameter, but stage variables need their constant indices.
        const bool fixed =
            index->is(ExprKind::Absent) ||
            (index->is(ExprKind::Literal) && (pattern.isCopy || addressSpaceOf(expr) == AddressSpace::Interface));
        key += fixed ? "=" + std::to_string(index->value.bits) : "?" + describe(index->type);
        if (!fixed) pattern.holes.push_back(&index);
      }
    } else if (const std::optional<Constant> value = expr->type->isObject() ? std::nullopt : evaluate(expr)) {
      for (const Scalar scalar : *value) key += std::to_string(scalar.bits) + ",";
    } else {
      key += describe(expr->type);
      pattern.holes.push_back(&expr);
    }
  }

  Function* makeClone(const Function& origin, llvm::MutableArrayRef<Pattern> patterns, std::string purpose,
                      SourceRange call) {
    Function* clone = clones_.add(origin, origin.result, std::move(purpose), call);
    clone->isMethod &= patterns.front().expr == nullptr;
    Substituter substituter(b_.module);
    ExprList copiesBack;
    for (const auto [parameter, pattern] : llvm::zip(origin.parameters, patterns)) {
      if (pattern.expr == nullptr) {
        clone->parameters.push_back(substituter.cloneVariable(*parameter));
        continue;
      }
      b_.range = parameter->range;
      Variable* passed = pattern.passesArgument() ? b_.addParameter(clone, parameter->name + "Changed", parameter->type,
                                                                    parameter->direction)
                                                  : nullptr;
      for (Expr** hole : pattern.holes) {
        const Type* type = (*hole)->type;
        const llvm::StringRef stem = parameter->name == "this" ? "object" : parameter->name;
        *hole = b_.use(b_.addParameter(clone, stem + (type->withoutArrays()->isObject() ? "Buffer" : "Index"), type));
      }
      if (!pattern.isCopy) {
        substituter.places[parameter] = pattern.expr;
        continue;
      }
      Variable* local = substituter.cloneVariable(*parameter);
      local->storage = Storage::Local;
      local->initialiser = pattern.expr;
      clone->body.push_back(b_.declare(local));
      if (pattern.isCopiedBack) copiesBack.push_back(b_.assign(b_.use(passed), b_.use(local)));
      for (const unsigned field : pattern.changedFields) {
        local->isConst = false;
        clone->body.push_back(b_.store(b_.member(b_.use(local), field), b_.member(b_.use(passed), field)));
      }
    }
    llvm::append_range(clone->body, substituter.clone(origin.body));
    if (!copiesBack.empty()) runOnReturn(b_, clone->body, copiesBack);
    pending_[&origin].push_back(clone);
    return clone;
  }

  Context& context_;
  Builder b_;
  FunctionClones clones_;
  llvm::DenseMap<const Variable*, Need> needs_;
  llvm::DenseSet<const Function*> withImmediates_, called_;
  VariableSet feedingStatics_;
  ChangedCopies changed_;  ///< In the function that is being specialised.
  /// For each function in which there is nothing to specialise, what it calls.
  llvm::DenseMap<const Function*, std::vector<const Function*>> plainCallees_;
  bool hasMeshOutputs_ = false;
  std::map<std::pair<uint32_t, std::string>, Function*> byKey_;
  llvm::DenseMap<const Function*, std::vector<Function*>> pending_;  ///< Clones by origin.
};

}  // namespace

void specialiseCalls(Context& context) { Specialiser(context).run(); }

}  // namespace hlsl2x::lower
