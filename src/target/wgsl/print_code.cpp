#include <cfloat>
#include <cmath>

#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "support/internal_error.h"
#include "support/one_of.h"
#include "support/platform/stack.h"
#include "target/wgsl/printer.h"
#include "target/wgsl/spellings.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

bool isPointer(const Expr& expr) {
  return expr.is(ExprKind::Variable) && expr.variable->storage == Storage::Parameter &&
         expr.variable->direction != Direction::In;
}

const char* textureFunction(const Expr& use) {
  const bool compares = use.given(Tex::Compare) != nullptr;
  switch (use.intrinsic) {
    case Intrinsic::Sample:
      return compares ? "textureSampleCompare" : use.given(Tex::Bias) ? "textureSampleBias" : "textureSample";
    case Intrinsic::SampleExplicit:
      return compares                ? "textureSampleCompareLevel"
             : use.given(Tex::Level) ? "textureSampleLevel"
                                     : "textureSampleGrad";
    case Intrinsic::Gather: return compares ? "textureGatherCompare" : "textureGather";
    default: return use.is(Intrinsic::TexelLoad) ? "textureLoad" : "textureStore";
  }
}

}  // namespace

bool Printer::takesScalarOperand(BinaryOp op) const { return isArithmetic(op); }

void Printer::writeStatement(const Stmt& stmt) {
  const bool hasSteps = stmt.step && stmt.step->is(BinaryOp::Comma);
  if (stmt.is(StmtKind::DoWhile) || hasSteps || stmt.is(StmtKind::Switch)) {
    markLine(stmt.range);
    stmt.is(StmtKind::Switch) ? writeCases(stmt) : writeLoop(stmt);
    return out.endLine();
  }
  if (stmt.is(StmtKind::Expr)) effects_.insert(stmt.expr);
  if (stmt.step) effects_.insert(stmt.step);
  if (!stmt.setup.empty() && stmt.setup[0]->is(StmtKind::Expr)) effects_.insert(stmt.setup[0]->expr);
  SourcePrinter::writeStatement(stmt);
}

/// For the loops that `for` and `while` cannot spell.
void Printer::writeLoop(const Stmt& loop) {
  if (!loop.setup.empty()) {
    out.openBlock();
    writeStatements(loop.setup);
  }
  out << "loop";
  out.openBlock();
  if (loop.step) {
    writePattern("if (!$0) { break; }", loop.expr, nullptr, Precedence::Comma);
    out.endLine();
  }
  // Compilers refuse a `continuing` after a jump, unless that is in a block.
  if (fallsThrough(loop.body)) {
    writeStatements(loop.body);
  } else {
    writeBlock(loop.body);
    out.endLine();
  }
  out << "continuing";
  out.openBlock();
  if (loop.step) {
    writeSteps(*loop.step);
  } else {
    writePattern("break if !$0;", loop.expr, nullptr, Precedence::Comma);
    out.endLine();
  }
  out.closeBlock();
  out.endLine();
  out.closeBlock();
  if (loop.setup.empty()) return;
  out.endLine();
  out.closeBlock();
}

void Printer::writeSteps(const Expr& step) {
  HLSL2X_ENSURE_STACK(writeSteps(step));
  if (step.is(BinaryOp::Comma)) {
    for (const Expr* operand : step.operands) writeSteps(*operand);
    return;
  }
  writeEffect(step);
  endStatement();
}

void Printer::writeCases(const Stmt& choice) {
  writeCondition("switch", *choice.expr);
  out.openBlock();
  for (const SwitchCase& branch : choice.cases) {
    Expr label{.kind = ExprKind::Literal, .type = choice.expr->type};
    for (const Scalar& value : branch.labels) {
      label.value = value;
      out << (&value == &branch.labels.front() ? "case " : ", ");
      writeLiteral(label, Precedence::Assignment);
    }
    out << (!branch.isDefault ? ":" : branch.labels.empty() ? "default:" : ", default:");
    writeBlock(branch.body);
    out.endLine();
  }
  out.closeBlock();
}

void Printer::writeEffect(const Expr& expr) {
  if (isIncrement(&expr)) {
    writeExpr(*expr.operand(0), Precedence::Postfix);
    out << (operationOfUpdate(&expr) == BinaryOp::Add ? "++" : "--");
  } else if (expr.is(ExprKind::Assign) && program_.isAtomic(*expr.operand(0))) {
    out << "atomicStore(";
    writeAddress(*expr.operand(0));
    writePattern(isFloat(expr.type->scalar) ? ", bitcast<u32>($1))" : ", $1)", expr, Precedence::Comma);
  } else if (expr.is(ExprKind::Assign) && program_.agreed && rootVariable(expr.operand(0)) == program_.agreed) {
    out << program_.agreed->name;
    writePattern(" = $1", expr, Precedence::Comma);
  } else {
    const bool mayStandAlone = isWrite(&expr) || expr.is(ExprKind::Call) || expr.type->isVoid();
    if (!mayStandAlone) out << "_ = ";
    writeValue(expr, Precedence::Assignment);
  }
}

void Printer::writeExpr(const Expr& expr, Precedence place) {
  HLSL2X_ENSURE_STACK(writeExpr(expr, place));
  if (effects_.erase(&expr)) return writeEffect(expr);
  // WGSL would take `f(a < b, c > d)` to hold a template's arguments.
  if (expr.operands.size() > 1 && (expr.is(ExprKind::Call) || expr.is(ExprKind::Construct) ||
                                   expr.is(ExprKind::Intrinsic) || expr.is(ExprKind::Conditional)))
    for (const Expr* operand : expr.is(ExprKind::Conditional) || expr.is(Intrinsic::Select) ? expr.operands.drop_front()
                                                                                            : expr.operands.drop_back())
      if (operand->is(BinaryOp::Less) || isLogic(operand)) parenthesised_.insert(operand);
  writeValue(expr, parenthesised_.erase(&expr) ? Precedence::Postfix : place);
}

void Printer::writeValue(const Expr& expr, Precedence place) {
  if (expr.type->isScalar() && program_.isAtomic(expr)) {
    const bool holdsBits = isFloat(expr.type->scalar);
    out << (holdsBits ? "bitcast<f32>(atomicLoad(" : "atomicLoad(");
    writeAddress(expr);
    out << (holdsBits ? "))" : ")");
    return;
  }
  switch (expr.kind) {
    case ExprKind::Literal: return writeLiteral(expr, place);
    case ExprKind::Zero: return writePattern("$R()", expr, place);
    case ExprKind::Variable: {
      const Group group(out, isPointer(expr) ? Precedence::Prefix : Precedence::Postfix, place);
      if (expr.variable == program_.agreed)
        out << "workgroupUniformLoad(&" << expr.variable->name << ')';
      else
        out << (isPointer(expr) ? "*" : "") << expr.variable->name;
      return;
    }
    case ExprKind::Contents: return writeExpr(*expr.operand(0), place);
    case ExprKind::Conditional: return writePattern("select($2, $1, $0)", expr, place);
    case ExprKind::Binary:
    case ExprKind::Assign: return writeOperation(expr, place);
    case ExprKind::Call: return writeUserCall(expr);
    case ExprKind::Intrinsic: return writeIntrinsic(expr, place);
    case ExprKind::Construct:
      if (!expr.type->isArray()) break;
      writeType(expr.type);
      out << '(';
      writeElements(expr.operands);
      out << ')';
      return;
    default: break;
  }
  SourcePrinter::writeExpr(expr, place);
}

/// An `int` or `float` needs no suffix: settleConstants has left no operation on literals alone.
void Printer::writeLiteral(const Expr& literal, Precedence place) {
  const ScalarKind kind = literal.type->scalar;
  if (kind == ScalarKind::Bool) {
    out << (literal.value.bits != 0 ? "true" : "false");
  } else if (kind == ScalarKind::Float && std::abs(literal.value.asFloat()) == FLT_MAX) {
    // Its shortest decimal is larger than any float.
    writeNumber(literal.value.asFloat() < 0 ? "-0x1.fffffep+127" : "0x1.fffffep+127", "f", place);
  } else if (isOneOf(kind, ScalarKind::Float, ScalarKind::Half)) {
    if (kind == ScalarKind::Half) program_.extensions.insert("f16");
    // Tint truncates the digits of a half, so they must be exact.
    const bool isHalf = kind == ScalarKind::Half;
    writeNumber(target::floatDigits(literal.value.asFloat(), isHalf ? ScalarKind::Double : kind), isHalf ? "h" : "",
                place);
  } else if (bitWidth(kind) != 32) {
    writePattern("$R()", literal, place);
  } else if (kind == ScalarKind::Int && literal.value.asInt() == INT32_MIN) {
    out << "i32(-2147483648)";
  } else {
    writeNumber(digitsOf(literal), kind == ScalarKind::UInt ? "u" : "", place);
  }
}

/// A shift's count is unsigned.
void Printer::writeOperation(const Expr& expr, Precedence place) {
  if (!isShift(expr.binary) || !isSigned(expr.type->scalar)) return SourcePrinter::writeExpr(expr, place);
  Expr* operands[] = {expr.operand(0),
                      Builder(context.module, expr.operand(1)->range).convert(expr.operand(1), ScalarKind::UInt)};
  Expr shift = expr;
  shift.operands = operands;
  SourcePrinter::writeExpr(shift, place);
}

void Printer::writeAddress(const Expr& place) {
  if (isPointer(place)) {
    out << place.variable->name;
    return;
  }
  out << '&';
  // An atomic vector is declared as an array.
  if (!place.is(ExprKind::Swizzle)) return SourcePrinter::writeExpr(place, Precedence::Postfix);
  writeExpr(*place.operand(0), Precedence::Postfix);
  out << '[' << place.components[0] << ']';
}

void Printer::writeUserCall(const Expr& call) {
  out << call.function->name << '(';
  for (unsigned index = 0; index < call.operands.size(); ++index) {
    if (index != 0) out << ", ";
    writesOperand(&call, index) ? writeAddress(*call.operand(index)) : writeArgument(*call.operand(index));
  }
  out << ')';
}

void Printer::writeIntrinsic(const Expr& use, Precedence place) {
  takesDerivatives_ |= use.is(Family::Derivative) || use.is(Intrinsic::Sample);
  if (use.is(kLaneFamilies)) program_.extensions.insert("subgroups");
  if (use.is(kTextureFamilies)) return writeTextureOperation(use);
  if (use.is(Intrinsic::Barrier)) {
    const uint64_t memory = use.operand(0)->value.bits;
    out << (memory == kTextureMemory ? "texture" : memory == kUavMemory ? "storage" : "workgroup") << "Barrier()";
    return;
  }
  const llvm::StringRef spelling = spellingOf(use);
  require(!spelling.empty(), "an intrinsic has no spelling in WGSL");
  if (spelling.contains('$')) return writePattern(spelling, use, place);
  if (!use.is(Family::Atomic)) {
    const bool lacksLast = !use.operands.empty() && use.operands.back()->is(ExprKind::Absent);
    return writeCall(spelling, use.operands.drop_back(lacksLast ? 1 : 0));
  }
  out << spelling << '(';
  writeAddress(*use.operand(0));
  out << ", ";
  writeArguments(use.operands.drop_front());
  out << ')';
}

void Printer::writeTextureOperation(const Expr& use) {
  ExprList arguments;
  for (const Tex which : {Tex::Component, Tex::Texture, Tex::Sampler, Tex::Coordinate, kLayer, Tex::Compare, Tex::Bias,
                          Tex::Level, Tex::GradientX, Tex::GradientY, Tex::SampleIndex, Tex::Offset, Tex::Value})
    if (Expr* operand = use.given(which)) arguments.push_back(operand);
  writeCall(textureFunction(use), arguments);
}

}  // namespace hlsl2x::wgsl
