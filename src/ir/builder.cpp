#include "ir/builder.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/cloner.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "support/containers.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

Expr* takeConstant(Builder& b, const Type* type, llvm::ArrayRef<Scalar>& leaves) {
  if (type->isScalar() || type->isEnum()) return b.literal(type, takeFirst(leaves));
  if (type->isVector() && llvm::all_equal(leaves.take_front(type->columns))) {
    Expr* uniform = b.literal(type, leaves.front());
    leaves = leaves.drop_front(type->columns);
    return uniform;
  }
  return b.constructEach(type, [&](unsigned index) { return takeConstant(b, partType(type, index), leaves); });
}

/// Whether the expression is a handle that has no value apart from the global that it names.
bool namesFixedHandle(const Expr* value) {
  const Type* type = value->type->withoutArrays();
  const Variable* root = type->isHandle() ? rootVariable(value) : nullptr;
  return root != nullptr && (root->storage == Storage::Resource || (root->isGlobal() && !type->isResource()));
}

/// Whether a simple expression, or an index in it, reads what another thread or a store nearby may change.
bool readsWritableBuffer(const Expr* value) {
  HLSL2X_ENSURE_STACK(readsWritableBuffer(value));
  const Type* base = isAccess(value) ? value->operand(0)->type : voidType();
  return (base->isResource() && base->object.writable()) || base->is(ObjectKind::BufferPointer) ||
         llvm::any_of(value->operands, readsWritableBuffer);
}

Expr* pinAccesses(Builder& b, Block& block, Expr* place, bool keepSimpleIndices) {
  HLSL2X_ENSURE_STACK(pinAccesses(b, block, place, keepSimpleIndices));
  if (place->is(ExprKind::Variable)) return place;
  if (place->is(ExprKind::Sequence)) {
    llvm::append_range(block, *place->statements);
    return pinAccesses(b, block, place->operand(0), keepSimpleIndices);
  }
  if (place->is(BinaryOp::Comma)) {
    block.push_back(b.run(place->operand(0)));
    return pinAccesses(b, block, place->operand(1), keepSimpleIndices);
  }
  if (!isAccess(place)) return b.save(block, place);
  const auto pinValue = [&](Expr*& value) {
    value = keepSimpleIndices ? b.reusable(block, value) : b.save(block, value);
  };
  if (place->operand(0)->type->is(ObjectKind::BufferPointer))
    pinValue(place->operand(0));
  else
    place->operand(0) = pinAccesses(b, block, place->operand(0), keepSimpleIndices);
  for (Expr*& position : place->operands.drop_front()) pinValue(position);
  return place;
}

Expr* sliceLongVector(Builder& b, Expr* base, unsigned first, unsigned count) {
  const Type* type = scalarOrVectorType(base->type->scalar, count);
  if (type == base->type) return base;
  if (base->is(ExprKind::Splat)) return b.splat(base->operand(0), type);
  if (count == 1) return b.index(base, b.i32(first));
  if (first == 0 && type->isLongVector()) return b.make(ExprKind::Flatten, type, base);
  Block setup;
  const Expr* whole = b.reusable(setup, base);
  Expr* parts = b.constructEach(type, [&](unsigned index) { return b.index(b.clone(whole), b.i32(first + index)); });
  return b.sequence(std::move(setup), parts);
}

}  // namespace

Expr* Builder::make(ExprKind kind, const Type* type, llvm::ArrayRef<Expr*> operands) {
  Expr* expr = module.code.make<Expr>();
  expr->kind = kind;
  expr->range = range;
  expr->type = type;
  expr->operands = module.code.copy(operands);
  return expr;
}

Expr* Builder::absent() { return make(ExprKind::Absent, voidType()); }
Expr* Builder::error() { return make(ExprKind::Error, errorType()); }

Expr* Builder::zero(const Type* type) {
  return type->isScalar() || type->isVector() || type->isEnum() ? literal(type, {0}) : make(ExprKind::Zero, type);
}

Expr* Builder::string(llvm::StringRef text) {
  Expr* expr = make(ExprKind::String, stringType());
  expr->text = module.arena.make<llvm::StringRef>(module.arena.save(text));
  return expr;
}

Expr* Builder::literal(const Type* type, Scalar value) {
  if (type->isVector() || type->isMatrix()) return splat(literal(scalarType(type->scalar), value), type);
  Expr* expr = make(ExprKind::Literal, type);
  expr->value = value;
  return expr;
}

Expr* Builder::number(const Type* type, double value) {
  return literal(type, convertScalar(Scalar::ofFloat(value), ScalarKind::Double, type->scalar));
}

Expr* Builder::integer(const Type* type, int64_t value) {
  return literal(type, convertScalar(Scalar::ofInt(value), ScalarKind::Int64, type->scalar));
}

Expr* Builder::constant(const Type* type, llvm::ArrayRef<Scalar> leaves) { return takeConstant(*this, type, leaves); }

Expr* Builder::use(Variable* variable) {
  Expr* expr = make(ExprKind::Variable, variable->type);
  expr->variable = variable;
  return expr;
}

Expr* Builder::member(Expr* base, unsigned field) {
  Expr* expr = make(ExprKind::Member, base->type->record->fields[field].type, base);
  expr->field = field;
  return expr;
}

Expr* Builder::bitField(Expr* unit, const BitField& field) {
  Expr* expr = make(ExprKind::BitField, field.type, unit);
  expr->bits = {field.offset, field.width};
  return expr;
}

Expr* Builder::index(Expr* base, Expr* index) { return make(ExprKind::Index, partType(base->type), {base, index}); }

Expr* Builder::contents(Expr* buffer) { return make(ExprKind::Contents, buffer->type->element, buffer); }

Expr* Builder::swizzle(Expr* base, llvm::ArrayRef<uint8_t> components) {
  const Type* type = scalarOrVectorType(base->type->scalar, components.size());
  if (!base->type->isVector()) return splat(base, type);
  if (std::optional<Scalar> value = literalValue(base)) return literal(type, *value);

  std::array<uint8_t, 4> picked = {};
  llvm::copy(components, picked.begin());
  if (base->is(ExprKind::Swizzle)) {
    for (unsigned at = 0; at < components.size(); ++at) picked[at] = base->components[picked[at]];
    base = base->operand(0);
  }
  bool unchanged = type == base->type;
  for (unsigned at = 0; at < components.size(); ++at) unchanged &= picked[at] == at;
  if (unchanged) return base;
  Expr* expr = make(ExprKind::Swizzle, type, base);
  expr->components = picked;
  return expr;
}

Expr* Builder::slice(Expr* base, unsigned first, unsigned count) {
  if (base->type->isLongVector()) return sliceLongVector(*this, base, first, count);
  static constexpr uint8_t kInOrder[] = {0, 1, 2, 3};
  return swizzle(base, llvm::ArrayRef(kInOrder).slice(first, count));
}

Expr* Builder::part(Expr* base, unsigned position) {
  if (base->is(ExprKind::Zero)) return zero(partType(base->type, position));
  if (base->type->isStruct()) return member(base, position);
  if (base->type->isVector()) return slice(base, position, 1);
  if (base->type->isScalar() || base->type->isEnum()) return base;
  if (base->is(ExprKind::Splat)) return splat(base->operand(0), partType(base->type));
  return index(base, i32(position));
}

Expr* Builder::unary(UnaryOp op, Expr* operand) {
  Expr* expr = make(ExprKind::Unary, operand->type, operand);
  expr->unary = op;
  return expr;
}

Expr* Builder::binary(BinaryOp op, Expr* left, Expr* right) {
  if (op != BinaryOp::Comma) {
    if (left->type->isScalar() && right->type->isNumeric())
      left = splat(left, withScalar(right->type, left->type->scalar));
    if (right->type->isScalar() && left->type->isNumeric())
      right = splat(right, withScalar(left->type, right->type->scalar));
  }
  const Type* type = isComparison(op) ? withScalar(left->type, ScalarKind::Bool) : left->type;
  Expr* expr = make(ExprKind::Binary, op == BinaryOp::Comma ? right->type : type, {left, right});
  expr->binary = op;
  return expr;
}

Expr* Builder::assign(Expr* destination, Expr* value, BinaryOp op) {
  Expr* expr = make(ExprKind::Assign, destination->type, {destination, value});
  expr->binary = op;
  return expr;
}

Expr* Builder::conditional(Expr* condition, Expr* then, Expr* otherwise) {
  return make(ExprKind::Conditional, then->type, {condition, then, otherwise});
}

Expr* Builder::bitcast(Expr* value, ScalarKind kind) {
  if (value->type->scalar == kind) return value;
  return intrinsic(Intrinsic::Bitcast, withScalar(value->type, kind), value);
}

Expr* Builder::splat(Expr* scalar, const Type* type) {
  return scalar->type == type ? scalar : make(ExprKind::Splat, type, scalar);
}

Expr* Builder::construct(const Type* type, llvm::ArrayRef<Expr*> parts) {
  if (parts.size() == 1 && parts[0]->type == type) return parts[0];
  return make(ExprKind::Construct, type, parts);
}

Expr* Builder::constructEach(const Type* type, llvm::function_ref<Expr*(unsigned)> makePart) {
  ExprList parts;
  for (unsigned position = 0; position < partCount(type); ++position) parts.push_back(makePart(position));
  return construct(type, parts);
}

Expr* Builder::call(Function* function, llvm::ArrayRef<Expr*> arguments) {
  Expr* expr = make(ExprKind::Call, function->result, arguments);
  expr->function = function;
  return expr;
}

Expr* Builder::intrinsic(Intrinsic which, const Type* result, llvm::ArrayRef<Expr*> operands) {
  Expr* expr = make(ExprKind::Intrinsic, result, operands);
  expr->intrinsic = which;
  module.noteIntrinsic(which);
  return expr;
}

Expr* Builder::textureOperation(Intrinsic which, const Type* result, llvm::ArrayRef<std::pair<Tex, Expr*>> operands) {
  std::array<Expr*, kTexOperandCount> all;
  all.fill(absent());
  for (const auto& [position, operand] : operands)
    if (operand != nullptr) all[static_cast<unsigned>(position)] = operand;
  return intrinsic(which, result, all);
}

Expr* Builder::sequence(Block statements, Expr* value) {
  if (statements.empty() && value != nullptr) return value;
  Expr* expr = value != nullptr ? make(ExprKind::Sequence, value->type, value) : make(ExprKind::Sequence, voidType());
  expr->statements = module.code.make<Block>(std::move(statements));
  return expr;
}

Stmt* Builder::statement(StmtKind kind, Expr* expr) {
  Stmt* stmt = module.code.make<Stmt>();
  stmt->kind = kind;
  stmt->range = range;
  stmt->expr = expr;
  return stmt;
}

Stmt* Builder::declare(Variable* variable) {
  Stmt* stmt = statement(StmtKind::Declare);
  stmt->variable = variable;
  return stmt;
}

Stmt* Builder::branch(Expr* condition, Block then, Block otherwise) {
  Stmt* stmt = statement(StmtKind::If, condition);
  stmt->body = std::move(then);
  stmt->otherwise = std::move(otherwise);
  return stmt;
}

Stmt* Builder::countedLoop(unsigned count, llvm::function_ref<void(Variable* counter, Block& body)> makeBody) {
  Stmt* loop = statement(StmtKind::For);
  Variable* counter = local(loop->setup, "i", intType(), i32(0));
  loop->expr = binary(BinaryOp::Less, use(counter), i32(count));
  loop->step = unary(UnaryOp::PreIncrement, use(counter));
  makeBody(counter, loop->body);
  return loop;
}

Variable* Builder::local(Block& block, const llvm::Twine& name, const Type* type, Expr* initialiser) {
  Variable* variable = module.addVariable(module.arena.save(name), type, Storage::Local, range);
  variable->initialiser = initialiser;
  variable->generated = true;
  block.push_back(declare(variable));
  return variable;
}

Variable* Builder::addParameter(Function* function, const llvm::Twine& name, const Type* type, Direction direction) {
  Variable* parameter = module.addVariable(module.arena.save(name), type, Storage::Parameter, range);
  parameter->direction = direction;
  parameter->generated = true;
  return function->parameters.emplace_back(parameter);
}

Expr* Builder::save(Block& block, Expr* value) {
  if (literalValue(value) || value->is(ExprKind::Zero) || value->is(ExprKind::Absent) || value->is(ExprKind::String))
    return value;
  if (value->is(ExprKind::Splat) || value->is(Intrinsic::NonUniformIndex)) {
    value->operand(0) = save(block, value->operand(0));
    return value;
  }
  if (namesFixedHandle(value)) return pinPlace(block, value, false);
  if (!value->is(ExprKind::Call)) return use(local(block, suggestName(value), value->type, value));
  const llvm::StringRef callee = value->function->name;
  return use(local(block, callee.substr(callee.rfind(':') + 1) + "Result", value->type, value));
}

Expr* Builder::reusable(Block& block, Expr* value) {
  return isSimple(value) && !readsWritableBuffer(value) ? value : save(block, value);
}

Expr* Builder::pinPlace(Block& block, Expr* place, bool keepSimpleIndices) {
  return pinAccesses(*this, block, place, keepSimpleIndices && !hasSideEffects(place));
}

Expr* Builder::clone(const Expr* expr) { return Cloner(module).clone(expr); }

Function* Builder::clone(const Function* function) {
  Function* copy = module.addFunction(function->name, function->result, function->range);
  Cloner(module).cloneInto(*function, *copy);
  return copy;
}

llvm::StringRef suggestName(const Expr* value) {
  HLSL2X_ENSURE_STACK(suggestName(value));
  if (value->is(ExprKind::Variable)) return value->variable->name;
  if (value->is(ExprKind::Member)) return value->operand(0)->type->record->fields[value->field].name;
  if (value->is(ExprKind::Call)) return "result";
  if (value->is(ExprKind::Intrinsic) && takesTexOperands(value->intrinsic)) return "texel";
  if (value->is(Intrinsic::TextureSize)) return "size";
  if (value->is(Intrinsic::Mul)) return "product";
  const bool passesThrough = isAccess(value) || value->is(ExprKind::Convert) || value->is(ExprKind::Unary) ||
                             (value->is(ExprKind::Sequence) && !value->operands.empty());
  return passesThrough ? suggestName(value->operand(0)) : "value";
}

}  // namespace hlsl2x::ir
