// Warns of a local that is read before any write, and of an output that is never written.
//
// One walk in the order of the source gathers the parts of each variable that some path may have written. Only a read
// of none of them is reported, so code that is right stays quiet, whatever its conditions are.
#include <bitset>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "link/entry_checks.h"
#include "support/platform/stack.h"

namespace hlsl2x::link {
namespace {

using namespace ir;

HLSL2X_WARNING(ReadBeforeWrite, "uninitialized",
               "'{0}' is read before anything is written to it; give it a value first");
HLSL2X_WARNING(OutputNotWritten, "unwritten-output", "output '{0}' is never written, so its value is undefined");
HLSL2X_NOTE(DeclaredHere, "'{0}' is declared here");

/// A variable has a slot for each scalar, component of a vector and matrix in it. The elements of an array share
/// theirs.
constexpr unsigned kMostSlots = 256;
using Slots = std::bitset<kMostSlots>;

Slots slotRange(unsigned first, unsigned count) { return ~Slots() >> (kMostSlots - count) << first; }

class InitialisationChecker {
 public:
  InitialisationChecker(const EntryContext& context, bool isEntry) : context_(context), isEntry_(isEntry) {}

  void check(const Function& function) {
    for (const Variable* parameter : function.parameters) {
      const ParameterRole role = parameter->annotations->role;
      const bool isOutput = parameter->direction == Direction::Out || role == ParameterRole::Vertices ||
                            role == ParameterRole::Primitives;
      // Sema reports the parameters that are plain numbers.
      if (isEntry_ && isOutput && !parameter->type->isNumeric()) follow(parameter, true);
    }
    visit(function.body);
    for (const Read& read : readsInLoops_)
      if ((variables_[read.place.variable].written & read.place.slots).none()) report(read);
    for (const auto& [variable, state] : variables_)
      if (state.isOutput) checkOutput(*variable, variable->name.str(), variable->type, 0);
  }

 private:
  struct State {
    Slots written;
    size_t depth = 0;  ///< Of `enclosing_` at its declaration.
    bool isOutput = false;
    bool isReported = false;
  };

  /// A part of a variable that is followed.
  struct Place {
    const Variable* variable = nullptr;
    unsigned first = 0;
    Slots slots;
  };

  struct Read {
    Place place;
    const Expr* expr;
  };

  /// A loop or a branch around the code that is being visited.
  struct Construct {
    bool isLoop;
    size_t outerLoop;  ///< One more than the position of the nearest loop around it, or 0.
  };

  /// Where the slots of each field start, and then their total, which stops growing past the most that are followed.
  llvm::ArrayRef<unsigned> fieldStarts(const Type* type) {
    if (const auto known = fieldStarts_.find(type); known != fieldStarts_.end()) return known->second;
    std::vector<unsigned> starts = {0};
    for (const Field& field : type->record->fields)
      starts.push_back(std::min(starts.back() + slotCount(field.type), kMostSlots + 1));
    return fieldStarts_[type] = std::move(starts);
  }

  unsigned slotCount(const Type* whole) {
    const Type* type = whole->withoutArrays();
    if (type->isStruct()) return fieldStarts(type).back();
    if (type->isObject()) return 0;
    return type->isVector() ? type->columns : 1;
  }

  void follow(const Variable* variable, bool isOutput = false) {
    const unsigned count = slotCount(variable->type);
    if (count != 0 && count <= kMostSlots) variables_[variable] = {.depth = enclosing_.size(), .isOutput = isOutput};
  }

  /// Visits the indices on the way, and whatever else the expression reads if it is no part of a followed variable.
  Place locate(const Expr* expr) {
    HLSL2X_ENSURE_STACK(locate(expr));
    if (expr->is(ExprKind::Variable) && variables_.contains(expr->variable))
      return {expr->variable, 0, slotRange(0, slotCount(expr->type))};
    if (!isAccess(expr)) {
      visitOperation(expr);
      return {};
    }
    const Expr* base = expr->operand(0);
    Place place = locate(base);
    for (const Expr* index : expr->operands.drop_front()) read(index);
    if (!place.variable || base->type->isObject()) return {};
    if (expr->is(ExprKind::Member)) {
      place.first += fieldStarts(base->type)[expr->field];
      place.slots = slotRange(place.first, slotCount(expr->type));
    } else if (base->type->isVector() && place.slots == slotRange(place.first, slotCount(base->type)) &&
               !base->is(ExprKind::Swizzle)) {
      place.slots = componentsOf(expr) << place.first & place.slots;
    }
    return place;
  }

  static Slots componentsOf(const Expr* access) {
    Slots components;
    if (access->is(ExprKind::Swizzle)) {
      for (unsigned index = 0; index < access->type->components(); ++index) components.set(access->components[index]);
      return components;
    }
    const std::optional<Scalar> index = literalValue(access->operand(1));
    return index ? components.set(index->bits % kMostSlots) : ~components;
  }

  void read(const Expr* expr) {
    if (!expr || variables_.empty()) return;
    const Place place = locate(expr);
    if (!place.variable || place.slots.none()) return;
    const State& state = variables_[place.variable];
    if ((state.written & place.slots).any()) return;
    // A read that the first pass through a loop can skip may see what a later statement wrote.
    if (!enclosing_.empty() && enclosing_.back().outerLoop > state.depth)
      readsInLoops_.push_back({place, expr});
    else
      report({place, expr});
  }

  void write(const Place& place) {
    if (place.variable) variables_[place.variable].written |= place.slots;
  }

  /// The value leaves the shader, so each of its fields should have been written.
  void emit(const Expr* value) {
    const auto followed = value->is(ExprKind::Variable) ? variables_.find(value->variable) : variables_.end();
    if (followed != variables_.end() && value->type->isStruct())
      followed->second.isOutput = true;
    else
      read(value);
  }

  void visitOperation(const Expr* expr) {
    if (expr->is(ExprKind::Sequence)) visit(*expr->statements);
    if (expr->is(Intrinsic::StreamAppend)) return emit(expr->operand(1));
    if (isIncrement(expr) || (expr->is(ExprKind::Assign) && expr->binary != BinaryOp::None)) {
      for (const Expr* operand : llvm::reverse(expr->operands)) read(operand);
      return;
    }
    if (expr->is(ExprKind::Conditional) || isLogic(expr) || expr->is(Intrinsic::Select)) return visitChoice(expr);
    llvm::SmallVector<Place, 2> outputs;
    for (const auto& [index, operand] : llvm::enumerate(expr->operands)) {
      // A shader must pass a struct to ReportHit or DispatchMesh even if it has nothing to say.
      if (writesOperand(expr, index) || (expr->is(ExprKind::Intrinsic) && operand->type->isStruct()))
        outputs.push_back(locate(operand));
      else
        read(operand);
    }
    for (const Place& output : outputs) write(output);
  }

  void visitChoice(const Expr* expr) {
    read(expr->operand(0));
    // Only a test that is plain is evaluated, since a long chain of `&&` would be evaluated again at each link.
    const std::optional<int64_t> known = isLogic(expr->operand(0)) || !expr->operand(0)->type->isScalar()
                                             ? std::nullopt
                                             : evaluateInteger(expr->operand(0));
    enter(false);
    for (unsigned index = 1; index < expr->operands.size(); ++index) {
      const bool runsIfTrue = index == 1 && !expr->is(BinaryOp::LogicalOr);
      if (!known || (*known != 0) == runsIfTrue) read(expr->operand(index));
    }
    enclosing_.pop_back();
  }

  void enter(bool isLoop) {
    const size_t outerLoop = enclosing_.empty()         ? 0
                             : enclosing_.back().isLoop ? enclosing_.size()
                                                        : enclosing_.back().outerLoop;
    enclosing_.push_back({isLoop, outerLoop});
  }

  void visitControl(const Stmt& stmt) {
    visit(stmt.setup);
    if (!stmt.is(StmtKind::DoWhile)) read(stmt.expr);
    const bool mayRuleOut = !variables_.empty() && stmt.expr && !stmt.is(StmtKind::DoWhile);
    const std::optional<int64_t> known = mayRuleOut ? evaluateInteger(stmt.expr) : std::nullopt;
    enter(stmt.isLoop());
    if (known != 0) visit(stmt.body);
    if (known.value_or(0) == 0) visit(stmt.otherwise);
    for (const SwitchCase& each : stmt.cases) visit(each.body);
    if (known != 0) read(stmt.step);
    if (stmt.is(StmtKind::DoWhile)) read(stmt.expr);
    enclosing_.pop_back();
  }

  void visit(const Block& block) {
    HLSL2X_ENSURE_STACK(visit(block));
    for (const Stmt* stmt : block) {
      switch (stmt->kind) {
        case StmtKind::Declare:
          read(stmt->variable->initialiser);
          if (!stmt->variable->initialiser && !stmt->variable->generated) follow(stmt->variable);
          break;
        case StmtKind::Expr:
          if (!variables_.empty()) locate(stmt->expr);
          break;
        case StmtKind::Return: return isEntry_ && stmt->expr ? emit(stmt->expr) : read(stmt->expr);
        case StmtKind::Block: visit(stmt->body); break;
        case StmtKind::If:
        case StmtKind::For:
        case StmtKind::While:
        case StmtKind::DoWhile:
        case StmtKind::Switch: visitControl(*stmt); break;
        case StmtKind::Break:
        case StmtKind::Continue:
        case StmtKind::Discard: break;
      }
    }
  }

  static std::string nameOf(const Expr* place) {
    HLSL2X_ENSURE_STACK(nameOf(place));
    if (place->is(ExprKind::Variable)) return place->variable->name.str();
    const Expr* base = place->operand(0);
    std::string name = nameOf(base);
    if (place->is(ExprKind::Member) && !base->type->record->fields[place->field].isBase)
      return name + "." + base->type->record->fields[place->field].name.str();
    if (!place->is(ExprKind::Swizzle)) return place->is(ExprKind::Index) ? name + "[...]" : name;
    name += '.';
    for (unsigned index = 0; index < place->type->components(); ++index) name += "xyzw"[place->components[index]];
    return name;
  }

  void report(const Read& read) {
    const Variable& variable = *read.place.variable;
    if (std::exchange(variables_[&variable].isReported, true)) return;
    context_.report(read.expr->range, ReadBeforeWrite, nameOf(read.expr))
        .note(variable.range, DeclaredHere, variable.name);
  }

  void checkOutput(const Variable& variable, const std::string& name, const Type* whole, unsigned first) {
    const Type* type = whole->withoutArrays();
    const Slots slots = slotRange(first, slotCount(type));
    if (slots.any() && (variables_[&variable].written & slots).none()) {
      context_.report(variable.range, OutputNotWritten, name);
    } else if (type->isStruct()) {
      for (const auto& [index, field] : llvm::enumerate(type->record->fields))
        checkOutput(variable, field.isBase ? name : name + "." + field.name.str(), field.type,
                    first + fieldStarts(type)[index]);
    }
  }

  const EntryContext& context_;
  const bool isEntry_;
  llvm::MapVector<const Variable*, State> variables_;
  llvm::DenseMap<const Type*, std::vector<unsigned>> fieldStarts_;
  llvm::SmallVector<Construct, 8> enclosing_;
  std::vector<Read> readsInLoops_;
};

}  // namespace

void checkInitialisation(const EntryContext& context, const ir::Function& function, bool isEntry) {
  // DXC leaves these warnings off, and a build that swaps us in may treat warnings as errors.
  if (context.options.convention == Convention::Native) InitialisationChecker(context, isEntry).check(function);
}

}  // namespace hlsl2x::link
