#include "sema/conversions.h"

#include "ir/fold.h"
#include "ir/queries.h"
#include "sema/expressions.h"
#include "sema/types.h"

namespace hlsl2x::sema {
namespace {

using ir::ExprKind;
using ir::ScalarKind;

HLSL2X_ERROR(NoConversion, "conversion", "cannot convert from '{0}' to '{1}'");
HLSL2X_ERROR(NeedsCast, "conversion", "cannot implicitly convert from '{0}' to '{1}'; add a cast");
HLSL2X_ERROR(BufferOfResources, "resource-element",
             "'{0}' holds resources, so only a single global can have that type");
HLSL2X_WARNING(Truncation, "conversion", "implicit truncation from '{0}' to '{1}'");
HLSL2X_WARNING(Narrowing, "conversion", "conversion from '{0}' to the smaller '{1}' may lose data");
HLSL2X_WARNING(ConstantChanges, "constant-conversion", "{0} does not fit in '{1}', and loses its high bits");
HLSL2X_WARNING(LiteralChanges, "literal-conversion", "implicit conversion to '{0}' drops the fraction of this number");

/// The width that ranks a kind. Bool and literals have none, and take that of the other operand.
unsigned nominalBits(ScalarKind kind) {
  if (kind == ScalarKind::Bool || isLiteral(kind)) return 0;
  if (kind == ScalarKind::Min10Float) return 10;
  if (kind == ScalarKind::Min12Int) return 12;
  return ir::isMinPrecision(kind) ? 16 : ir::bitWidth(kind);
}

bool isUnsigned(ScalarKind kind) { return ir::isInteger(kind) && !isLiteral(kind) && !ir::isSigned(kind); }
bool isExactInteger(ScalarKind kind) { return ir::isInteger(kind) && ir::machineKind(kind) == kind; }
bool isExactFloat(ScalarKind kind) { return ir::isFloat(kind) && !isLiteral(kind) && !ir::isMinPrecision(kind); }

ScalarKind commonFloatKind(ScalarKind left, ScalarKind right) {
  const auto rank = [](ScalarKind kind) {
    if (!ir::isFloat(kind) || isLiteral(kind)) return 0U;
    return 2 * nominalBits(kind) + (ir::isMinPrecision(kind) || kind == ScalarKind::WideHalf ? 0 : 1);
  };
  // A `half` that is really a float keeps its kind only if the other operand is a bool or a literal.
  const ScalarKind wider = rank(left) >= rank(right) ? left : right;
  const ScalarKind other = wider == left ? right : left;
  if (wider == ScalarKind::WideHalf && nominalBits(other) != 0) return ScalarKind::Float;
  return rank(wider) == 0 ? ScalarKind::Float : wider;
}

bool isPromotion(ScalarKind from, ScalarKind to) {
  if (from == to || isLiteral(from) || isLiteral(to)) return false;
  if (ir::isFloat(from) && ir::isFloat(to))
    return commonFloatKind(from, to) == to || (to == ScalarKind::WideHalf && nominalBits(from) < 32);
  if (isExactInteger(from)) return isExactInteger(to) && nominalBits(to) > nominalBits(from);
  return ir::isMinPrecision(from) && ir::isInteger(from) && ir::isInteger(to) &&
         ir::isSigned(from) == ir::isSigned(to) && nominalBits(to) > nominalBits(from);
}

/// The faults of a conversion, from the mildest. Each counts in a byte of its own, so a worse one always outweighs.
enum Fault : uint8_t { Splat, Widening, Shrinking, SignOfTarget, SignOfSource, KindOfTarget, KindOfSource, Truncating };
constexpr uint64_t weight(Fault fault) { return uint64_t{1} << (8 * fault); }

/// The cost of one of the two steps through the common kind.
uint64_t stepCost(ScalarKind one, ScalarKind other, Fault sign, Fault kind) {
  if (one == other) return 0;
  if (isLiteral(other)) std::swap(one, other);
  if (one == ScalarKind::LiteralInt && isExactInteger(other)) return 0;
  if (one == ScalarKind::LiteralFloat && isExactFloat(other)) return 0;
  return weight(isExactInteger(one) && isExactInteger(other) && nominalBits(one) == nominalBits(other) ? sign : kind);
}

uint64_t kindCost(ScalarKind from, ScalarKind to) {
  const ScalarKind common = commonKind(from, to);
  return (isPromotion(common, to) ? weight(Widening) : stepCost(common, to, SignOfTarget, KindOfTarget)) +
         (isPromotion(from, common) ? weight(Shrinking) : stepCost(from, common, SignOfSource, KindOfSource));
}

bool shapeConverts(const ir::Type* from, const ir::Type* to) {
  if (from->components() == 1 || to->components() == 1) return true;
  if (from->kind == to->kind) return to->rows <= from->rows && to->columns <= from->columns;
  const ir::Type* matrix = from->isMatrix() ? from : to;
  const bool isThin = matrix->rows == 1 || matrix->columns == 1;
  return to->components() == from->components() || (isThin && to->components() < from->components());
}

bool isAggregate(const ir::Type* type) { return type->isArray() || type->isStruct(); }

bool sameLeaves(const LeafRuns& left, const LeafRuns& right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](const LeafRun& one, const LeafRun& other) {
    return one.type == other.type && one.count == other.count;
  });
}

bool aggregateConverts(const Context& cx, const ir::Type* from, const ir::Type* to, Conversion how) {
  if (derivesFrom(from, to)) return true;
  if ((to->isArray() && to->length == 0) || (from->isArray() && from->length == 0)) return false;
  if (how == Conversion::Explicit) {
    if (isArithmetic(from) && from->components() == 1) return isPlainData(to);
    if (ir::leafCount(from) < ir::leafCount(to)) return false;
    if (isPlainData(from) && isPlainData(to)) return true;
  } else {
    if (!isAggregate(from) || !isAggregate(to) || ir::leafCount(from) != ir::leafCount(to)) return false;
    const Record* target = cx.recordOf(to);
    if (cx.version() >= kHlsl2021 && (from->isStruct() || to->isStruct()) && !(target && target->isAnonymous))
      return false;
  }
  LeafRuns source, target;
  appendLeaves(from, source);
  appendLeaves(to, target);
  return how == Conversion::Explicit ? leavesConvert(source, target) : sameLeaves(source, target);
}

/// `unorm` and `row_major` describe the resource behind a handle, so they do not keep one handle from being another.
bool areSameHandle(const ir::Type* one, const ir::Type* other) {
  if (one->isArray() && other->isArray())
    return one->length == other->length && areSameHandle(one->element, other->element);
  if (!one->isResource() || !other->isResource() || one->element != other->element) return false;
  ir::Object object = one->object;
  object.normalisation = other->object.normalisation;
  object.rowMajor = other->object.rowMajor;
  return object == other->object;
}

/// Whether the value is a constant that the narrower kind holds exactly.
bool survivesNarrowing(const ir::Expr* value, ScalarKind kind) {
  const std::optional<ir::Constant> constant = ir::evaluate(value);
  const ScalarKind from = value->type->scalar;
  return constant && llvm::all_of(*constant, [&](ir::Scalar leaf) {
           return ir::isFloat(from) || ir::convertScalar(ir::convertScalar(leaf, from, kind), kind, from) == leaf;
         });
}

void warnOfLoss(Context& cx, const ir::Expr* value, const ir::Type* type) {
  const ir::Type* from = value->type;
  if (!from->isNumeric() || !type->isNumeric()) return;
  if (type->components() < from->components()) cx.report(value->range, Truncation, settledType(value), type);
  warnOfNarrowing(cx, value, type);
  if (!value->is(ExprKind::Literal) || !type->isScalar() || !ir::isInteger(type->scalar)) return;
  // DXC looks only at a number as it is written, not at one that it has computed.
  const bool isOneToken = value->range.begin == value->range.end;
  if (ir::isFloat(from->scalar) && isOneToken && std::trunc(value->value.asFloat()) != value->value.asFloat())
    cx.report(value->range, LiteralChanges, type);
  if (from->scalar == ScalarKind::LiteralInt && isOneToken &&
      !llvm::isUIntN(ir::bitWidth(type->scalar), value->value.bits))
    cx.report(value->range, ConstantChanges, value->value.bits, type);
}

void appendRun(LeafRuns& runs, LeafRun run) {
  if (!runs.empty() && runs.back().type == run.type)
    runs.back().count += run.count;
  else if (run.count != 0)
    runs.push_back(run);
}

}  // namespace

ScalarKind commonKind(ScalarKind left, ScalarKind right) {
  if (left == right) return left;
  if (isLiteral(left) && isLiteral(right)) return ScalarKind::LiteralFloat;
  if (ir::isFloat(left) || ir::isFloat(right)) return commonFloatKind(left, right);

  const unsigned bits = std::max(nominalBits(left), nominalBits(right));
  const bool anyUnsigned = isUnsigned(left) || isUnsigned(right);
  if (bits == 0) return ScalarKind::Int;
  const auto allowsMinPrecision = [](ScalarKind kind) { return ir::isMinPrecision(kind) || nominalBits(kind) == 0; };
  if (!allowsMinPrecision(left) || !allowsMinPrecision(right)) return ir::integerKind(bits, !anyUnsigned);
  if (bits == 12) return ScalarKind::Min12Int;
  return anyUnsigned ? ScalarKind::Min16UInt : ScalarKind::Min16Int;
}

const ir::Type* commonShape(const ir::Type* left, const ir::Type* right) {
  if (left->components() < right->components()) std::swap(left, right);
  if (shapeConverts(right, left)) return left;
  return shapeConverts(left, right) ? right : nullptr;
}

void appendLeaves(const ir::Type* type, LeafRuns& runs) {
  if (type->isArray()) {
    LeafRuns element;
    appendLeaves(type->element, element);
    if (element.size() == 1) return appendRun(runs, {element[0].type, element[0].count * type->length});
    for (uint32_t index = 0; index < type->length && !element.empty(); ++index)
      for (const LeafRun& run : element) appendRun(runs, run);
  } else if (type->isStruct()) {
    for (const ir::Field& field : type->record->fields) {
      if (field.bitFields.empty()) appendLeaves(field.type, runs);
      for (const ir::BitField& bits : field.bitFields)
        if (!bits.name.empty()) appendRun(runs, {bits.type, 1});
    }
  } else {
    appendRun(runs, {type->isNumeric() ? ir::scalarType(type->scalar) : type, type->components()});
  }
}

bool leavesConvert(llvm::ArrayRef<LeafRun> from, llvm::ArrayRef<LeafRun> to) {
  uint64_t fromUsed = 0, toUsed = 0;
  while (!from.empty() && !to.empty()) {
    const ir::Type* source = from.front().type;
    const ir::Type* target = to.front().type;
    if (source != target && !(isArithmetic(source) && isArithmetic(target))) return false;
    const uint64_t step = std::min(from.front().count - fromUsed, to.front().count - toUsed);
    const auto advance = [step](llvm::ArrayRef<LeafRun>& runs, uint64_t& used) {
      used += step;
      if (used < runs.front().count) return;
      runs = runs.drop_front();
      used = 0;
    };
    advance(from, fromUsed);
    advance(to, toUsed);
  }
  return true;
}

bool canConvert(const Context& cx, const ir::Type* from, const ir::Type* to, Conversion how) {
  if (from == to) return true;
  if (from->isNumeric() && to->isNumeric()) return shapeConverts(from, to);
  if (areSameHandle(from, to)) return true;
  if (to->isVoid() || from->isVoid()) return to->isVoid() && how == Conversion::Explicit;
  if (isHeapElement(cx, from)) {
    const bool isSampler = to->is(ir::ObjectKind::Sampler) || to->is(ir::ObjectKind::ComparisonSampler);
    return to->isResource() && isSampler == (from == cx.heapSampler);
  }
  if (isConstantBuffer(from))
    return from->element == to || derivesFrom(from->element, to) ||
           (how == Conversion::Explicit && canConvert(cx, from->element, to, how));
  if (isAggregate(from) || isAggregate(to)) return aggregateConverts(cx, from, to, how);
  if (from->is(ir::ObjectKind::BufferPointer))
    return how == Conversion::Explicit && to->isScalar() && !ir::isFloat(to->scalar);

  if (!isArithmetic(from) || !isArithmetic(to)) return false;
  return how == Conversion::Explicit || (!to->isEnum() && !isScopedEnum(cx, from));
}

uint64_t conversionCost(const ir::Type* from, const ir::Type* to) {
  if (from == to) return 0;
  if (!isArithmetic(from) || !isArithmetic(to)) {
    // The nearer of two bases wins.
    uint64_t cost = weight(Splat);
    for (; derivesFrom(from, to); from = baseOf(from)) cost += weight(KindOfSource);
    return cost;
  }
  uint64_t cost = kindCost(from->scalar, to->scalar) + (from->isEnum() ? weight(Shrinking) : 0);
  if (from->components() < to->components()) cost += weight(Splat);
  if (from->components() > to->components()) cost += weight(Truncating);
  return cost;
}

void warnOfNarrowing(Context& cx, const ir::Expr* value, const ir::Type* type) {
  const unsigned bits = nominalBits(type->scalar);
  if (bits != 0 && bits < nominalBits(value->type->scalar) && !survivesNarrowing(value, type->scalar))
    cx.report(value->range, Narrowing, value->type, type);
}

void passCoherence(Context& cx, ir::Expr* value, bool isCoherent) {
  if (isCoherent && value->is(ir::Intrinsic::HeapResource)) value->operand(1) = cx.at(value->range).boolean(true);
}

ir::Expr* unwrapBuffer(Context& cx, ir::Expr* value) {
  if (!isConstantBuffer(value->type)) return value;
  if (cx.buffersOfResources.contains(value->type)) cx.report(value->range, BufferOfResources, value->type);
  return cx.at(value->range).contents(value);
}

ir::Expr* coerce(Context& cx, ir::Expr* value, const ir::Type* type) {
  if (value->type == type || isError(value) || areSameHandle(value->type, type)) return value;
  ir::Builder build = cx.at(value->range);
  if (isHeapElement(cx, value->type)) {
    value->type = type;
    return value;
  }

  if (type->isVoid()) return build.sequence({build.run(discardValue(cx, value))}, nullptr);
  if (value->type->is(ir::ObjectKind::BufferPointer) && type->isScalar())
    value = build.intrinsic(ir::Intrinsic::PointerCast, ir::scalarType(ScalarKind::UInt64), {value});
  value = unwrapBuffer(cx, value);

  if (isLiteral(value->type)) value = isArithmetic(type) ? settleAs(cx, value, type->scalar) : settle(cx, value);
  if (isAggregate(type) && value->is(ExprKind::Literal) && value->value.bits == 0) return build.zero(type);
  // Every number holds a bool exactly, so the way through one can be cut short.
  if (value->is(ExprKind::Convert) && value->operand(0)->type->scalar == ScalarKind::Bool && type->isNumeric() &&
      type->scalar == ScalarKind::Bool)
    value = value->operand(0);
  return build.convert(value, type);
}

ir::Expr* coerce(Context& cx, ir::Expr* value, ScalarKind kind) {
  return isError(value) ? value : coerce(cx, value, ir::withScalar(withoutEnum(value->type), kind));
}

ir::Expr* convert(Context& cx, ir::Expr* value, const ir::Type* type) {
  if (value->type == type) return value;
  if (isError(value) || type->isError()) return cx.at(value->range).error();
  if (!canConvert(cx, value->type, type)) {
    const bool castHelps = canConvert(cx, value->type, type, Conversion::Explicit);
    return cx.fail(value->range, castHelps ? NeedsCast : NoConversion, settledType(value), type);
  }
  warnOfLoss(cx, value, type);
  return coerce(cx, value, type);
}

ir::Expr* cast(Context& cx, ir::Expr* value, const ir::Type* type, SourceRange where) {
  if (isError(value) || type->isError()) return cx.at(where).error();
  if (!canConvert(cx, value->type, type, Conversion::Explicit))
    return cx.fail(where, NoConversion, settledType(value), type);
  ir::Expr* result = coerce(cx, value, type);
  result->range = where;
  return result;
}

}  // namespace hlsl2x::sema
