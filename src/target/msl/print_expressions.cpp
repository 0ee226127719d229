#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "lower/analysis/effects.h"
#include "lower/buffers/buffer_elements.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "support/platform/stack.h"
#include "target/msl/printer.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::ScalarKind;

/// Whether the node is 16 bits of a byte-address buffer. C++ lets only chars alias its words.
bool isHalfWord(const Expr& expr) {
  return lower::isElement(&expr) && lower::isReinterpreted(&expr) && ir::bitWidth(expr.type->scalar) == 16;
}

bool isAggregate(const ir::Type* type) { return type->isArray() || type->isStruct(); }

/// A value for a packed place.
Expr* asStored(ir::Module& module, Expr* value) {
  const bool isBools = value->type->isNumeric() && value->type->scalar == ScalarKind::Bool;
  return isBools ? ir::Builder(module, value->range).convert(value, ScalarKind::UInt) : value;
}

/// A matrix is a class, and C++ finds no common type for a class in two address spaces.
llvm::StringRef patternOfChoice(const Expr& choice) {
  const auto isElsewhere = [&](const Expr* arm) {
    const ir::Variable* root = ir::rootVariable(arm);
    return ir::addressSpaceOf(arm) != ir::AddressSpace::Thread || (root != nullptr && isProgramConstant(*root));
  };
  if (!choice.type->isMatrix()) return "$0 ? $1 : $2";
  if (isElsewhere(choice.operand(1)))
    return isElsewhere(choice.operand(2)) ? "$0 ? $R($1) : $R($2)" : "$0 ? $R($1) : $2";
  return isElsewhere(choice.operand(2)) ? "$0 ? $1 : $R($2)" : "$0 ? $1 : $2";
}

llvm::StringRef patternOfTruncation(ScalarKind kind) {
  const bool isSigned = ir::isSigned(kind);
  switch (ir::bitWidth(kind)) {
    case 16: return isSigned ? "toShort<$R>($0)" : "toUshort<$R>($0)";
    case 64: return isSigned ? "toLong<$R>($0)" : "toUlong<$R>($0)";
    default: return isSigned ? "toInt<$R>($0)" : "toUint<$R>($0)";
  }
}

/// Whether C++ could take the expression, as a statement, for a declaration such as `int(f());`.
bool mayLookLikeDeclaration(const Expr& expr) {
  if (expr.is(ExprKind::Intrinsic)) return ir::infoOf(expr.intrinsic).effects != ir::Effects::Writes;
  return !expr.is(ExprKind::Assign) && !expr.is(ExprKind::Call) && !ir::isIncrement(&expr);
}

}  // namespace

void Printer::writeHint(const ir::Stmt& stmt) {
  if (stmt.isLoop() && stmt.hint == ir::ControlHint::Loop) out.directive("#pragma nounroll");
  if (stmt.isLoop() && stmt.hint == ir::ControlHint::Unroll)
    out.directive(stmt.unrollCount == 0 ? "#pragma unroll" : "#pragma unroll " + std::to_string(stmt.unrollCount));
}

void Printer::writeStatement(const ir::Stmt& stmt) {
  const bool isDropped = stmt.is(ir::StmtKind::Expr) && mayLookLikeDeclaration(*stmt.expr);
  if (!isDropped && !stmt.is(ir::StmtKind::Discard)) return SourcePrinter::writeStatement(stmt);
  markLine(stmt.range);
  if (isDropped) {
    out << "(void)";
    writeExpr(*stmt.expr, Precedence::Prefix);
  } else {
    writeSpelling("discard_fragment()", {}, ir::voidType());
  }
  writeLine(";");
}

void Printer::writeExpr(const Expr& expr, Precedence place) {
  HLSL2X_ENSURE_STACK(writeExpr(expr, place));
  switch (expr.kind) {
    case ExprKind::Literal: return writeLiteral(expr, place);
    case ExprKind::Variable:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Contents:
    case ExprKind::Swizzle: {
      if (&expr == storedComponent_) return writeStoredComponent(expr);
      // A packed vector does not convert where a template or a matrix needs a vector.
      const bool unpacks = &expr != keptPacked_ && (program_.isPacked(&expr) || isHalfWord(expr));
      return unpacks ? writeUnpacked(expr, [&] { writePlace(expr); }) : writePlace(expr);
    }
    case ExprKind::Unary:
    case ExprKind::Binary: return writeOperator(expr, place);
    case ExprKind::Assign: return writeAssignment(expr, place);
    case ExprKind::Convert:
      if (narrowsDouble(expr)) return writeSpelling("doubleToFloat($0)", expr.operands, expr.type, place);
      if (!truncatesFloat(expr)) break;
      return writeSpelling(patternOfTruncation(expr.type->scalar), expr.operands, expr.type);
    case ExprKind::Conditional: return writePattern(patternOfChoice(expr), expr, place);
    case ExprKind::Zero:
    case ExprKind::Construct:
      if (expr.is(ExprKind::Zero) && !isAggregate(expr.type)) return writeZero(expr.type, place);
      if (!isAggregate(expr.type)) break;
      return writeAggregate(expr);
    case ExprKind::Call: return writeUserCall(expr);
    case ExprKind::Intrinsic: return writeIntrinsic(expr, place);
    default: break;
  }
  SourcePrinter::writeExpr(expr, place);
}

void Printer::writeAggregate(const Expr& aggregate) {
  if (&aggregate != initialiser_) writeType(aggregate.type);
  out << '{';
  if (aggregate.type->isArray()) {
    writeElements(aggregate.operands);
  } else {
    ir::ExprList parts(aggregate.operands);
    for (auto [field, part] : llvm::zip(aggregate.type->record->fields, parts))
      if (field.packed) part = asStored(context.module, part);
    writeArguments(parts);
  }
  out << '}';
}

/// Metal may store a vector's component by rewriting the whole vector, over what other threads have stored in it.
void Printer::writeStoredComponent(const Expr& component) {
  const Expr& vector = *component.operand(0);
  const ir::AddressSpace space = ir::addressSpaceOf(&vector);
  const ir::Variable* root = ir::rootVariable(&vector);
  const bool isCoherent = root != nullptr && root->annotations->globallyCoherent;
  out << (space == ir::AddressSpace::Groupshared   ? "((threadgroup "
          : space == ir::AddressSpace::TaskPayload ? "((object_data "
          : isCoherent                             ? "((coherent(device) device "
                                                   : "((device ");
  writeStoredType(component.type, program_.isPacked(&vector));
  out << "*)&";
  writePlace(vector);
  out << ")[";
  component.is(ExprKind::Index) ? writeArgument(*component.operand(1)) : void(out << unsigned{component.components[0]});
  out << ']';
}

/// Binds as a postfix expression, and stays an l-value.
void Printer::writePlace(const Expr& expr) {
  HLSL2X_ENSURE_STACK(writePlace(expr));
  const auto isPointer = [](const Expr& contents) {
    return contents.is(ExprKind::Contents) &&
           (contents.operand(0)->type->is(ir::ObjectKind::BufferPointer) || contents.operand(0)->is(ExprKind::Index));
  };
  switch (expr.kind) {
    case ExprKind::Variable: out << expr.variable->name; return;
    case ExprKind::Index: return writeIndex(expr);
    case ExprKind::Member: {
      const Expr& base = *expr.operand(0);
      isPointer(base) ? writeAddressOfContents(base) : writePlace(base);
      out << (isPointer(base) ? "->" : ".") << base.type->record->fields[expr.field].name;
      return;
    }
    case ExprKind::Swizzle: return writeWithPlaceOperand(expr, Precedence::Postfix);
    case ExprKind::Contents:
      if (!isPointer(expr)) return writePlace(*expr.operand(0));
      out << "(*";
      writeAddressOfContents(expr);
      out << ')';
      return;
    default: return writeExpr(expr, Precedence::Postfix);
  }
}

void Printer::writeAddressOfContents(const Expr& contents) {
  const Expr& buffer = *contents.operand(0);
  if (!buffer.type->is(ir::ObjectKind::BufferPointer)) return writePlace(buffer);
  out << "reinterpret_cast<device ";
  writeStoredType(contents.type, contents.type->isVector() && lower::isPackedVector(&contents));
  writeCall("*>", contents.operands);
}

void Printer::writeIndex(const Expr& expr) {
  if (lower::isElement(&expr)) return writeElement(expr);
  const Expr& base = *expr.operand(0);
  const bool givesDescriptor = isDescriptorTable(base.type) && !program_.checkedBuffers.contains(base.variable);
  writePlace(base);
  out << '[';
  writeArgument(*expr.operand(1));
  out << (givesDescriptor ? "].value" : "]");
}

/// A checked buffer's own subscript tests the index and gives a copy. What guardBuffers has tested goes to its pointer.
void Printer::writeElement(const Expr& element) {
  const bool reinterprets = lower::isReinterpreted(&element);
  if (reinterprets) {
    out << "((" << addressSpaceOf(*ir::rootVariable(&element)) << ' ';
    isHalfWord(element) ? void(out << "uchar2") : writeType(element.type);
    out << "*)";
  }
  writePlace(*element.operand(0));
  out << (element.inBounds ? ".data" : "") << (reinterprets ? ")[" : "[");
  writeArgument(*element.operand(1));
  out << ']';
}

void Printer::writeLiteral(const Expr& literal, Precedence place) {
  const ScalarKind kind = literal.type->scalar;
  if (kind == ScalarKind::Bool) {
    out << (literal.value.bits != 0 ? "true" : "false");
    return;
  }
  if (kind == ScalarKind::Double) return writeNumber("0x" + llvm::utohexstr(literal.value.bits), "ul", place);
  if (ir::isFloat(kind)) {
    const double value = literal.value.asFloat();
    const bool isHalf = kind == ScalarKind::Half;
    if (std::isfinite(value)) return writeNumber(target::floatDigits(value, kind), isHalf ? "h" : "", place);
    const llvm::StringRef name = std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
    return isHalf ? writeNumber(("half(" + name + ")").str(), "", place) : writeNumber(name, "", place);
  }
  const std::string digits = digitsOf(literal);
  switch (kind) {
    // The least value has no literal: its digits alone are of a wider type.
    case ScalarKind::Int: return writeNumber(literal.value.asInt() == INT32_MIN ? "INT_MIN" : digits, "", place);
    case ScalarKind::Int64:
      return literal.value.asInt() == INT64_MIN ? writeNumber("long(1ul << 63)", "", place)
                                                : writeNumber(digits, "l", place);
    case ScalarKind::UInt: return writeNumber(digits, "u", place);
    case ScalarKind::UInt64: return writeNumber(digits, "ul", place);
    default: writeType(literal.type); out << '(' << digits << ')';
  }
}

void Printer::writeZero(const ir::Type* type, Precedence place) {
  if (type->isScalar()) return writeLiteral({.kind = ExprKind::Literal, .type = type}, place);
  writeType(type);
  out << '(';
  writeZero(ir::scalarType(type->scalar), Precedence::Assignment);
  out << ')';
}

void Printer::writeOperator(const Expr& expr, Precedence place) {
  const bool isBinary = expr.is(ExprKind::Binary);
  const bool isBitwise = expr.is(BinaryOp::And) || expr.is(BinaryOp::Or) || expr.is(BinaryOp::Xor);
  if (isBitwise && expr.type->scalar == ScalarKind::Bool) {
    const Expr& right = *expr.operand(1);
    if (expr.is(BinaryOp::Xor)) return writePattern("$0 != $1", expr, place);
    if (expr.type->isScalar() && lower::mustBeEvaluated(&right))
      return writePattern(expr.is(BinaryOp::And) ? "bool($0 & $1)" : "bool($0 | $1)", expr, place);
    return writeBinary(expr.is(BinaryOp::And) ? BinaryOp::LogicalAnd : BinaryOp::LogicalOr, *expr.operand(0), right,
                       place);
  }
  if (ir::isIncrement(&expr)) return writeWithPlaceOperand(expr, place);
  if (!isPromoted(expr.type) || expr.is(BinaryOp::Comma)) return SourcePrinter::writeExpr(expr, place);
  if (isBinary && isShift(expr.binary))
    return writePattern(expr.is(BinaryOp::ShiftLeft) ? "$R($0 << ($1 & 15))" : "$R($0 >> ($1 & 15))", expr, place);
  writeType(expr.type);
  out << '(';
  SourcePrinter::writeExpr(expr, Precedence::Assignment);
  out << ')';
}

void Printer::writeAssignment(const Expr& expr, Precedence place) {
  if (const Expr* element = expr.operand(0); lower::storesElement(&expr) && program_.isChecked(element))
    return writePattern("$0.store($1, $2)", {element->operand(0), element->operand(1), expr.operand(1)}, expr.type,
                        place);
  ir::Builder build(context.module, expr.operand(1)->range);
  Expr* operands[] = {expr.operand(0), expr.operand(1)};
  auto& [destination, value] = operands;
  const bool isPacked = program_.isPacked(destination);
  if (isPacked) value = asStored(context.module, value);
  if (isPromoted(expr.type) && isShift(expr.binary))
    value = build.binary(BinaryOp::And, build.convert(value, ScalarKind::Int), build.i32(15));
  // With an unsigned value, the operation is unsigned, and wraps around.
  if (canOverflow(expr.binary, expr.type))
    value = isPromoted(expr.type) ? build.convert(value, ScalarKind::UInt) : toUnsigned(build, value);
  if (isHalfWord(*destination)) {
    writePlace(*destination);
    return writePattern(" = as_type<uchar2>($0)", value, expr.type, Precedence::Comma);
  }
  Expr stored = expr;
  stored.operands = operands;
  // Only a statement stands in the place of a comma, and it has no use for the value.
  if (place == Precedence::Comma || !isPacked) return writeWithPlaceOperand(stored, place);
  writeUnpacked(expr, [&] { writeWithPlaceOperand(stored, Precedence::Assignment); });
}

/// Converts what `writeStored` writes from the type in which it is stored to that of `value`.
void Printer::writeUnpacked(const Expr& value, llvm::function_ref<void()> writeStored) {
  const bool areBools = value.type->isVector() && value.type->scalar == ScalarKind::Bool;
  isHalfWord(value) ? void(out << "as_type<ushort>") : writeType(value.type);
  out << '(';
  if (areBools) out << "uint" << unsigned{value.type->columns} << '(';
  writeStored();
  out << (areBools ? "))" : ")");
}

/// As the base class writes it, but without unpacking the first operand.
void Printer::writeWithPlaceOperand(const Expr& expr, Precedence place) {
  keptPacked_ = expr.operand(0);
  if (ir::isWrite(&expr) && expr.type->isScalar() && isPartOfSharedVector(expr.operand(0), program_.entry.stage))
    storedComponent_ = expr.operand(0);
  SourcePrinter::writeExpr(expr, place);
}

void Printer::writeUserCall(const Expr& call) {
  out << call.function->name << '(';
  writeArguments(call.operands);
  llvm::StringRef separator = call.operands.empty() ? "" : ", ";
  const auto& [globals, takesBundle] = program_.passedGlobals.functions[call.function->id];
  if (takesBundle) {
    out << separator << "shaderGlobals)";
    return;
  }
  for (const ir::Variable* global : globals) out << std::exchange(separator, ", ") << global->name;
  out << ')';
}

}  // namespace hlsl2x::msl
