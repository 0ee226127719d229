// HLSL's conversions: which exist, how they rank, and their nodes.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

enum class Conversion : uint8_t { Implicit, Explicit };

inline bool isArithmetic(const ir::Type* type) { return type->isNumeric() || type->isEnum(); }
inline bool isLiteral(ir::ScalarKind kind) {
  return isOneOf(kind, ir::ScalarKind::LiteralInt, ir::ScalarKind::LiteralFloat);
}
inline bool isLiteral(const ir::Type* type) { return type->isNumeric() && isLiteral(type->scalar); }
/// An enum as its underlying scalar; any other type as it is.
inline const ir::Type* withoutEnum(const ir::Type* type) {
  return type->isEnum() ? ir::scalarType(type->scalar) : type;
}
inline bool isConstantBuffer(const ir::Type* type) {
  return type->is(ir::ObjectKind::ConstantBuffer) || type->is(ir::ObjectKind::TextureBuffer);
}

inline bool isScopedEnum(const Context& cx, const ir::Type* type) {
  return type->isEnum() && cx.recordOf(type)->isScopedEnum;
}
/// The value is `ResourceDescriptorHeap[i]` or `SamplerDescriptorHeap[i]`, and has not been converted yet.
inline bool isHeapElement(const Context& cx, const ir::Type* type) {
  return type == cx.heapResource || type == cx.heapSampler;
}
/// Whether two arrays are the same, except that one has no size.
inline bool differOnlyInMissingSize(const ir::Type* one, const ir::Type* other) {
  return one->isArray() && other->isArray() && one->element == other->element &&
         (one->length == 0) != (other->length == 0);
}

/// The kind in which an operator computes with these two.
ir::ScalarKind commonKind(ir::ScalarKind left, ir::ScalarKind right);
/// The kind with which an operand counts. Beside another type, DXC takes an enum as signed whatever is under it.
inline ir::ScalarKind kindBeside(const ir::Type* type, const ir::Type* other) {
  return type->isEnum() && type->scalar == ir::ScalarKind::UInt && type != other ? ir::ScalarKind::Int : type->scalar;
}
inline ir::ScalarKind commonKind(const ir::Type* left, const ir::Type* right) {
  return commonKind(kindBeside(left, right), kindBeside(right, left));
}
/// Whichever of two numeric types has the shape that both convert to, or null.
const ir::Type* commonShape(const ir::Type* left, const ir::Type* right);

bool canConvert(const Context& cx, const ir::Type* from, const ir::Type* to, Conversion how = Conversion::Implicit);
/// Ranks an implicit conversion. The costs of a call's arguments add up, and the lowest sum wins.
uint64_t conversionCost(const ir::Type* from, const ir::Type* to);

/// An implicit conversion, with its errors and warnings.
ir::Expr* convert(Context& cx, ir::Expr* value, const ir::Type* type);
void warnOfNarrowing(Context& cx, const ir::Expr* value, const ir::Type* type);
ir::Expr* cast(Context& cx, ir::Expr* value, const ir::Type* type, SourceRange where);
/// A conversion that is known to exist, without warnings.
ir::Expr* coerce(Context& cx, ir::Expr* value, const ir::Type* type);
ir::Expr* coerce(Context& cx, ir::Expr* value, ir::ScalarKind kind);
/// An element of a descriptor heap is globally coherent if what first receives it is.
void passCoherence(Context& cx, ir::Expr* value, bool isCoherent);
/// What a ConstantBuffer<T> holds; any other value as it is.
ir::Expr* unwrapBuffer(Context& cx, ir::Expr* value);

/// Equal leaves that follow each other in a flattened type.
struct LeafRun {
  const ir::Type* type;
  uint64_t count;
};
using LeafRuns = llvm::SmallVector<LeafRun, 4>;
void appendLeaves(const ir::Type* type, LeafRuns& runs);
/// Whether the leaves convert in pairs, as far as the shorter list goes.
bool leavesConvert(llvm::ArrayRef<LeafRun> from, llvm::ArrayRef<LeafRun> to);

// In literals.cpp. An unsuffixed number has no width until its use gives it one.

ir::Expr* analyseNumber(Context& cx, const syntax::Expr& number);
/// The type that the value has where nothing asks for another.
const ir::Type* settledType(const ir::Expr* value);
ir::Expr* settle(Context& cx, ir::Expr* value);
/// Gives a value of a literal type this kind instead.
ir::Expr* settleAs(Context& cx, ir::Expr* value, ir::ScalarKind kind);
/// An operation on literals as a single one, if it can be computed.
ir::Expr* foldLiterals(Context& cx, ir::Expr* operation);

}  // namespace hlsl2x::sema
