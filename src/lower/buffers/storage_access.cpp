#include "lower/buffers/storage_access.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/buffers/byte_access.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using ir::BinaryOp;
using ir::Block;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::Type;
using Shape = Stored::Shape;

/// A value in a buffer, which need not be one place in the storage types.
struct Place {
  const Type* type = nullptr;           ///< Of the value.
  Expr* expr = nullptr;                 ///< Of the storage; for a Scattered vector, the struct around it.
  const Stored* stored = nullptr;       ///< Null if `expr` has the value's shape.
  uint32_t firstField = 0;              ///< Of a Scattered vector.
  Expr* row = nullptr;                  ///< The value is this row of a matrix that is kept by columns.
  llvm::SmallVector<uint8_t, 4> picks;  ///< The value is this swizzle of the vector or row.
  bool isBlock = false;                 ///< `expr` is a whole constant buffer, which cannot be passed to a function.

  bool is(Shape shape) const { return stored && stored->shape == shape; }
  bool isPlain() const { return !stored && expr->type == type; }
};

/// Loads and stores whole places, and finds their parts.
class PlaceAccess {
 public:
  explicit PlaceAccess(ir::Builder& builder) : b_(builder) {}

  /// The place of a value whose storage is `expr`.
  Place enter(Expr* expr, const Stored& stored) {
    const Type* type = stored.source->type;
    if (stored.shape == Shape::Direct) return {type, expr};
    if (stored.shape == Shape::Widened) return {type, b_.slice(expr, 0, type->columns)};
    if (stored.shape == Shape::Wrapped) return enterField(expr, 0, *stored.inner);
    return {type, expr, &stored};
  }

  Place member(const Place& place, unsigned index) {
    const Type* type = ir::partType(place.type, index);
    if (!place.stored) return {type, b_.member(place.expr, index)};
    if (place.is(Shape::Nothing)) return {type, place.expr, place.stored};
    const Stored::Member& member = place.stored->members[index];
    if (member.path.empty()) return {type, place.expr, member.stored};
    Expr* owner = place.expr;
    for (uint32_t step : llvm::ArrayRef(member.path).drop_back()) owner = b_.part(owner, step);
    return enterField(owner, member.path.back(), *member.stored);
  }

  /// An element, a row or a component.
  Place part(Place place, Expr* index, Block& block) {
    const Type* type = ir::partType(place.type);
    if (place.is(Shape::Nothing)) {
      if (ir::hasSideEffects(index)) block.push_back(b_.run(index));
      return {type, place.expr, place.stored};
    }
    if (place.type->isVector()) return component(std::move(place), index, block);
    if (!place.stored) return {type, b_.index(place.expr, index)};
    if (place.is(Shape::Array) || place.stored->source->rowMajor) return line(place, index, block);
    place.type = type;
    place.row = index;
    return type->isScalar() ? component(std::move(place), b_.i32(0), block) : place;
  }

  Place swizzle(Place place, llvm::ArrayRef<uint8_t> components, Block& block) {
    if (components.size() == 1) return component(std::move(place), b_.i32(components[0]), block);
    place.type = ir::vectorType(place.type->scalar, components.size());
    if (!place.stored) return {place.type, b_.swizzle(place.expr, components)};
    llvm::SmallVector<uint8_t, 4> picks;
    for (uint8_t pick : components) picks.push_back(place.picks.empty() ? pick : place.picks[pick]);
    place.picks = picks;
    return place;
  }

  /// Evaluates the place's indices, so that `copy` names the same place.
  void pin(Place& place, Block& block) {
    place.expr = b_.pinPlace(block, place.expr, !place.row || !ir::hasSideEffects(place.row));
    if (place.row) place.row = b_.reusable(block, place.row);
  }

  Place copy(Place place) {
    place.expr = b_.clone(place.expr);
    if (place.row) place.row = b_.clone(place.row);
    return place;
  }

  Expr* load(Place place, Block& block) {
    if (!place.stored) return b_.convert(place.expr, place.type);
    if (place.is(Shape::Transposed) && !place.row) return transposed(place.expr);
    if (place.is(Shape::Struct) && !place.isBlock) return b_.call(unpacker(*place.stored), place.expr);
    pin(place, block);
    if (place.is(Shape::Nothing)) return b_.zero(place.type);
    if (place.is(Shape::Lines) && !place.row) {
      Expr* lines = b_.constructEach(linesType(place),
                                     [&](unsigned i) { return load(line(copy(place), b_.i32(i), block), block); });
      return place.stored->source->rowMajor ? lines : transposed(lines);
    }
    if (!needsLoop(place))
      return b_.constructEach(place.type, [&](unsigned i) { return load(partOfPinned(place, i, block), block); });

    ir::Variable* elements = b_.local(block, ir::suggestName(place.expr) + "_copy", place.type);
    block.push_back(b_.countedLoop(place.type->length, [&](ir::Variable* i, Block& body) {
      Expr* element = load(part(place, b_.use(i), body), body);
      body.push_back(b_.store(b_.index(b_.use(elements), b_.use(i)), element));
    }));
    return b_.use(elements);
  }

  /// Writes only the bytes of the value, and never reads any.
  void store(Place place, Expr* value, Block& block) {
    if (!place.stored) return block.push_back(b_.store(place.expr, b_.convert(value, place.expr->type)));
    if (place.is(Shape::Transposed) && !place.row) return block.push_back(b_.store(place.expr, transposed(value)));
    if (place.is(Shape::Struct)) {
      const bool wasStored = value->is(ExprKind::Call) && value->function == unpackers_.lookup(place.stored);
      return block.push_back(
          b_.store(place.expr, wasStored ? value->operand(0) : b_.call(packer(*place.stored), value)));
    }
    const bool byLines = place.is(Shape::Lines) && !place.row;
    if (byLines && !place.stored->source->rowMajor) value = transposed(value);
    value = b_.reusable(block, value);
    pin(place, block);
    if (place.is(Shape::Nothing)) return;
    if (needsLoop(place))
      return block.push_back(b_.countedLoop(place.type->length, [&](ir::Variable* i, Block& body) {
        store(part(place, b_.use(i), body), b_.index(value, b_.use(i)), body);
      }));
    for (unsigned i = 0; i < ir::partCount(value->type); ++i)
      store(byLines ? line(copy(place), b_.i32(i), block) : partOfPinned(place, i, block), b_.part(b_.clone(value), i),
            block);
  }

  Expr* transposed(Expr* matrix) {
    if (isOwnTranspose(matrix)) return matrix->operand(0);
    const Type* type = ir::matrixType(matrix->type->scalar, matrix->type->columns, matrix->type->rows);
    return *transposes_.insert(b_.intrinsic(Intrinsic::Transpose, type, matrix)).first;
  }

  bool isOwnTranspose(Expr* expr) const { return transposes_.contains(expr); }

 private:
  static bool needsLoop(const Place& place) {
    return place.type->isArray() && place.type->length > kMaxUnrolledElements;
  }

  static const Type* linesType(const Place& matrix) {
    const link::Layout& layout = *matrix.stored->source;
    return ir::matrixType(matrix.type->scalar, layout.count, layout.element->type->columns);
  }

  Place enterField(Expr* owner, uint32_t field, const Stored& stored) {
    if (stored.fieldCount == 1) return enter(b_.member(owner, field), stored);
    return {stored.source->type, owner, &stored, field};
  }

  Place partOfPinned(const Place& place, unsigned index, Block& block) {
    return place.type->isStruct() ? member(copy(place), index) : part(copy(place), b_.i32(index), block);
  }

  /// An element of an Array, or a line of a matrix.
  Place line(const Place& place, Expr* index, Block& block) {
    const Stored& stored = *place.stored;
    if (stored.shape == Shape::Transposed) return {ir::partType(stored.type), b_.index(place.expr, index)};
    if (stored.shape == Shape::Array || stored.source->count > 1)
      return enter(b_.index(place.expr, index), *stored.inner);
    if (ir::hasSideEffects(index)) block.push_back(b_.run(index));
    if (stored.fieldCount == 1) return enter(place.expr, *stored.inner);
    return enterField(place.expr, place.firstField, *stored.inner);
  }

  Place component(Place place, Expr* index, Block& block) {
    const Type* type = ir::scalarType(place.type->scalar);
    if (!place.picks.empty()) index = pickedIndex(place.picks, index);
    const std::optional<ir::Scalar> known = ir::literalValue(index);
    if (place.row) {
      // The column is now named before the row, so the row is evaluated beforehand if the order can matter.
      if (ir::hasSideEffects(place.row) || ir::hasSideEffects(index)) {
        place.expr = b_.pinPlace(block, place.expr, false);
        place.row = b_.save(block, place.row);
      }
      Place column = line(place, index, block);
      if (column.type->isVector()) return component(std::move(column), place.row, block);
      return column;
    }
    if (place.is(Shape::Scattered)) {
      if (known && known->bits < place.stored->fieldCount)
        return {type, b_.member(place.expr, place.firstField + known->bits)};
      place.picks.clear();
      place.type = place.stored->source->type;
      place.expr = load(place, block);
    }
    const bool inRange = known && known->bits < ir::partCount(place.expr->type);
    return {type, inRange ? b_.part(place.expr, known->bits) : b_.index(place.expr, index)};
  }

  Expr* pickedIndex(llvm::ArrayRef<uint8_t> picks, Expr* index) {
    if (const std::optional<ir::Scalar> known = ir::literalValue(index))
      return b_.i32(picks[known->bits % picks.size()]);
    const Type* table = ir::vectorType(ir::ScalarKind::Int, picks.size());
    return b_.index(b_.constructEach(table, [&](unsigned i) { return b_.i32(picks[i]); }), index);
  }

  ir::Function* addConversion(llvm::StringRef prefix, const Stored& stored, const Type* result) {
    const llvm::StringRef name = b_.module.arena.save(prefix + stored.source->type->record->name);
    ir::Function* function = b_.module.addFunction(name, result, b_.range);
    function->defined = true;
    return function;
  }

  ir::Function* unpacker(const Stored& stored) {
    if (ir::Function* known = unpackers_.lookup(&stored)) return known;
    ir::Function* function = unpackers_[&stored] = addConversion("unpack", stored, stored.source->type);
    const Place place = enter(b_.use(b_.addParameter(function, "stored", stored.type)), stored);
    Expr* value =
        b_.constructEach(place.type, [&](unsigned i) { return load(member(copy(place), i), function->body); });
    function->body.push_back(b_.statement(ir::StmtKind::Return, value));
    return function;
  }

  ir::Function* packer(const Stored& stored) {
    if (ir::Function* known = packers_.lookup(&stored)) return known;
    ir::Function* function = packers_[&stored] = addConversion("pack", stored, stored.type);
    ir::Variable* value = b_.addParameter(function, "value", stored.source->type);
    ir::Variable* result =
        b_.local(function->body, "stored", stored.type, stored.padded ? b_.zero(stored.type) : nullptr);
    for (unsigned i = 0; i < stored.members.size(); ++i)
      store(member(enter(b_.use(result), stored), i), b_.member(b_.use(value), i), function->body);
    function->body.push_back(b_.statement(ir::StmtKind::Return, b_.use(result)));
    return function;
  }

  ir::Builder& b_;
  llvm::DenseMap<const Stored*, ir::Function*> unpackers_, packers_;
  llvm::DenseSet<Expr*> transposes_;
};

bool isBuffer(const Expr* expr) { return expr->type->isResource() || expr->type->is(ir::ObjectKind::BufferPointer); }

class AccessRewriter {
 public:
  AccessRewriter(ir::Module& module, PlanFinder findPlan) : b_(module), places_(b_), findPlan_(findPlan) {}

  void rewrite(const Block& block) {
    ir::forEachRootExpr(block, [&](Expr*& expr, bool used) { rewrite(expr, used); });
  }

 private:
  const Stored* planFor(const Expr* access) const {
    const Expr* buffer = ir::accessedBuffer(access);
    return buffer ? findPlan_(*buffer) : nullptr;
  }

  void rewrite(Expr*& expr, bool used = true) {
    HLSL2X_ENSURE_STACK(rewrite(expr, used));
    const bool writes = expr->is(ExprKind::Assign) || ir::isIncrement(expr);
    if (writes && planFor(expr->operand(0))) {
      expr = rewriteWrite(expr, used);
    } else if (const Stored* plan = planFor(expr);
               plan && (plan->shape != Shape::Words || !expr->operand(0)->type->isNumeric())) {
      expr = plan->shape == Shape::Words ? loadFromWords(expr, *plan) : rewriteRead(expr);
    } else {
      rewriteOperands(expr, used);
    }
  }

  void rewriteOperands(Expr*& expr, bool used) {
    if (expr->is(ExprKind::Sequence)) rewrite(*expr->statements);
    for (Expr*& operand : expr->operands)
      rewrite(operand, !expr->is(BinaryOp::Comma) || (used && &operand != &expr->operand(0)));

    if (expr->is(BinaryOp::Comma)) {
      expr->type = expr->operand(1)->type;
    } else if (expr->type->withoutArrays()->isResource()) {
      if (expr->is(ExprKind::Variable)) expr->type = expr->variable->type;
      if (expr->is(ExprKind::Index)) expr->type = ir::partType(expr->operand(0)->type);
    } else if (expr->is(Intrinsic::Mul)) {
      expr = foldTransposes(expr);
    } else if (expr->is(ExprKind::Intrinsic) && ir::isAtomic(expr->intrinsic) &&
               expr->operand(0)->is(ExprKind::Sequence)) {
      Expr* prepared = std::exchange(expr->operand(0), expr->operand(0)->operand(0));
      expr = b_.at(expr).sequence(*prepared->statements, expr);
    }
  }

  /// mul(transpose(m), v) is mul(v, m), and the product of two transposes is the transpose of the swapped product.
  Expr* foldTransposes(Expr* product) {
    const auto foldable = [&](Expr* factor) { return factor->type->isVector() || places_.isOwnTranspose(factor); };
    if (!llvm::all_of(product->operands, foldable) || llvm::any_of(product->operands, ir::hasSideEffects))
      return product;
    std::swap(product->operand(0), product->operand(1));
    for (Expr*& factor : product->operands)
      if (factor->type->isMatrix()) factor = factor->operand(0);
    if (!product->type->isMatrix()) return product;
    product->type = ir::matrixType(product->type->scalar, product->type->columns, product->type->rows);
    b_.at(product);
    return places_.transposed(product);
  }

  Place resolve(Expr* access, Block& block) {
    HLSL2X_ENSURE_STACK(resolve(access, block));
    Expr*& base = access->operand(0);
    const bool fromBuffer = isBuffer(base);
    const Stored* plan = fromBuffer ? findPlan_(*base) : nullptr;
    Place place;
    if (fromBuffer)
      rewrite(base);
    else
      place = resolve(base, block);
    if (access->is(ExprKind::Index)) rewrite(access->operand(1));
    b_.at(access);

    if (fromBuffer) return enterBuffer(access, *plan);
    if (access->is(ExprKind::Member)) return places_.member(place, access->field);
    if (access->is(ExprKind::Index)) return places_.part(std::move(place), access->operand(1), block);
    require(access->is(ExprKind::Swizzle), "lowerBufferLayout needs expandAggregates");
    return places_.swizzle(std::move(place), llvm::ArrayRef(access->components).take_front(access->type->columns),
                           block);
  }

  Place enterBuffer(Expr* access, const Stored& plan) {
    const Type* type = access->type;
    const Stored& stored = access->is(ExprKind::Index) && plan.inner ? *plan.inner : plan;
    access->type = stored.type ? stored.type : ir::uintType();
    Place place = places_.enter(access, stored);
    place.type = type;
    place.isBlock = access->is(ExprKind::Contents) && access->operand(0)->type->isResource();
    return place;
  }

  Expr* rewriteRead(Expr* access) {
    Block block;
    Expr* value = places_.load(resolve(access, block), block);
    return b_.sequence(std::move(block), value);
  }

  Expr* rewriteWrite(Expr* write, bool used) {
    const bool isAssign = write->is(ExprKind::Assign);
    const bool orderMatters = ir::hasSideEffects(write->operand(0));
    if (isAssign) rewrite(write->operand(1));
    Block indices;
    Place place = resolve(write->operand(0), indices);
    b_.at(write);
    if (place.isPlain() && indices.empty()) {
      write->operand(0) = place.expr;
      return write;
    }

    const BinaryOp op = ir::operationOfUpdate(write);
    Block block;
    Expr* value = isAssign ? write->operand(1) : b_.integer(place.type, 1);
    if (orderMatters || (op != BinaryOp::None && ir::hasSideEffects(value))) value = b_.save(block, value);
    llvm::append_range(block, indices);
    Expr* result = nullptr;
    if (op != BinaryOp::None) {
      places_.pin(place, block);
      Expr* old = places_.load(places_.copy(place), block);
      if (used && ir::isPostfix(write)) result = b_.clone(old = b_.save(block, old));
      value = b_.binary(op, old, value);
    }
    if (used && !result) result = b_.clone(value = b_.save(block, value));
    places_.store(std::move(place), value, block);
    if (!result && block.size() == 1 && block.front()->is(ir::StmtKind::Expr)) return block.front()->expr;
    return b_.sequence(std::move(block), result);
  }

  struct WordsPlace {
    Expr* buffer;
    const link::Layout* layout;
    Expr* offset;
  };

  WordsPlace locateInWords(Expr* access, const Stored& plan) {
    HLSL2X_ENSURE_STACK(locateInWords(access, plan));
    if (access->is(ExprKind::Contents)) {
      rewrite(access->operand(0));
      return {access->operand(0), plan.source, b_.u32(0)};
    }
    const auto [buffer, layout, offset] = locateInWords(access->operand(0), plan);
    if (access->is(ExprKind::Member)) {
      const link::Layout::Member& member = layout->members[access->field];
      return {buffer, member.layout, addOffset(b_, offset, member.offset)};
    }
    rewrite(access->operand(1));
    return {buffer, layout->element, addStrides(b_, offset, access->operand(1), layout->stride)};
  }

  Expr* loadFromWords(Expr* access, const Stored& plan) {
    b_.at(access);
    Block block;
    const WordsPlace place = locateInWords(access, plan);
    Expr* buffer = b_.pinPlace(block, place.buffer);
    const auto memory = [&](ir::ScalarKind, Expr* index) {
      Expr* words = b_.member(b_.contents(b_.clone(buffer)), 0);
      if (const std::optional<ir::Scalar> known = ir::literalValue(index))
        return b_.part(b_.part(words, known->bits / 4), known->bits % 4);
      Expr* vector = b_.index(words, b_.binary(BinaryOp::ShiftRight, b_.clone(index), b_.u32(2)));
      return b_.index(vector, b_.binary(BinaryOp::And, index, b_.u32(3)));
    };
    Expr* value = loadBytes(b_, block, memory, *place.layout, b_.reusable(block, place.offset));
    return b_.sequence(std::move(block), value);
  }

  ir::Builder b_;
  PlaceAccess places_;
  const PlanFinder findPlan_;
};

}  // namespace

void rewriteBufferAccesses(ir::Module& module, PlanFinder findPlan) {
  AccessRewriter rewriter(module, findPlan);
  const std::vector<ir::Function*> functions = module.functions;
  for (const ir::Function* function : functions) rewriter.rewrite(function->body);
}

}  // namespace hlsl2x::lower
