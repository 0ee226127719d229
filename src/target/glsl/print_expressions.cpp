#include <cmath>

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "link/entry_signature.h"
#include "support/internal_error.h"
#include "support/platform/stack.h"
#include "target/glsl/name_interface.h"
#include "target/glsl/printer.h"
#include "target/glsl/spellings.h"
#include "target/vulkan/mesh_counts.h"

namespace hlsl2x::glsl {
namespace {

using ir::BinaryOp;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;

/// In the order of ScalarKind.
constexpr const char* kLiteralSuffixes[] = {"", "s", "us", "", "u", "l", "ul", "hf", "", "lf"};

bool isWord(const ir::Type* type) { return type->scalar == ScalarKind::Int || type->scalar == ScalarKind::UInt; }

bool isSignChange(const Expr& expr) {
  return expr.is(ExprKind::Convert) && isWord(expr.type) && isWord(expr.operand(0)->type);
}

/// Whether two expressions are the same variable, or the same member of one.
bool isSameMember(const Expr& left, const Expr& right) {
  HLSL2X_ENSURE_STACK(isSameMember(left, right));
  if (left.kind != right.kind) return false;
  if (left.is(ExprKind::Variable)) return left.variable == right.variable;
  return (left.is(ExprKind::Contents) || (left.is(ExprKind::Member) && left.field == right.field)) &&
         isSameMember(*left.operand(0), *right.operand(0));
}

/// For `mat3(m[0].xyz, m[1].xyz, m[2].xyz)`, the `m` of which GLSL's `mat3(m)` takes the same corner. Otherwise null.
const Expr* matrixWithCorner(const Expr& construct) {
  if (!construct.type->isMatrix() || !construct.is(ExprKind::Construct)) return nullptr;
  const Expr* whole = nullptr;
  for (unsigned index = 0; index < construct.operands.size(); ++index) {
    const Expr* row = construct.operand(index);
    if (row->is(ExprKind::Swizzle)) {
      for (unsigned column = 0; column < row->type->columns; ++column)
        if (row->components[column] != column) return nullptr;
      row = row->operand(0);
    }
    if (!row->is(ExprKind::Index) || !row->operand(0)->type->isMatrix() ||
        ir::literalValue(row->operand(1)) != ir::Scalar{index})
      return nullptr;
    if (whole && !isSameMember(*whole, *row->operand(0))) return nullptr;
    whole = row->operand(0);
  }
  return whole;
}

/// One scalar fills only a matrix's diagonal, which will do for zeros.
bool isZeroMatrix(const Expr& construct) {
  return construct.type->isMatrix() && llvm::all_of(construct.operands, [](const Expr* row) {
           return row->is(ExprKind::Zero) || ir::literalValue(row) == ir::Scalar{0};
         });
}

const char* comparisonPattern(BinaryOp op) {
  switch (op) {
    case BinaryOp::Less: return "lessThan($*)";
    case BinaryOp::LessEqual: return "lessThanEqual($*)";
    case BinaryOp::Greater: return "greaterThan($*)";
    case BinaryOp::GreaterEqual: return "greaterThanEqual($*)";
    case BinaryOp::Equal: return "equal($*)";
    case BinaryOp::NotEqual: return "notEqual($*)";
    default: internalError("not a comparison");
  }
}

const char* atomicName(Intrinsic intrinsic) {
  switch (intrinsic) {
    case Intrinsic::AtomicAdd: return "Add";
    case Intrinsic::AtomicAnd: return "And";
    case Intrinsic::AtomicOr: return "Or";
    case Intrinsic::AtomicXor: return "Xor";
    case Intrinsic::AtomicMin: return "Min";
    case Intrinsic::AtomicMax: return "Max";
    case Intrinsic::AtomicExchange: return "Exchange";
    case Intrinsic::AtomicCompareExchange: return "CompSwap";
    default: internalError("not an atomic operation");
  }
}

Feature waveTypeFeature(ScalarKind kind) {
  if (kind == ScalarKind::Half) return Feature::WaveHalf;
  if (!ir::isInteger(kind) || ir::bitWidth(kind) == 32) return Feature::None;
  return ir::bitWidth(kind) == 16 ? Feature::WaveInt16 : Feature::WaveInt64;
}

}  // namespace

void Printer::writeExpr(const Expr& expr, Precedence place) {
  HLSL2X_ENSURE_STACK(Printer::writeExpr(expr, place));
  moveTo(expr.range);
  if (const std::optional<BuiltIn> builtIn = builtInAt(expr)) {
    if (builtIn->kind) out << "uint(";
    writeBuiltIn(expr, *builtIn);
    if (builtIn->kind) out << ')';
    return;
  }
  switch (expr.kind) {
    case ExprKind::Literal: return writeLiteral(expr, place);
    case ExprKind::Zero: return writeZero(expr.type);
    case ExprKind::Convert:
    case ExprKind::Splat:
    case ExprKind::Construct: return writeConstructor(expr, place);
    case ExprKind::Unary: return writeOperator(expr, place);
    case ExprKind::Binary:
    case ExprKind::Assign:
      if (expr.binary == BinaryOp::ShiftLeft || expr.binary == BinaryOp::ShiftRight) return writeShift(expr, place);
      return expr.is(ExprKind::Binary) ? writeOperator(expr, place) : writeAssignment(expr, place);
    case ExprKind::Variable:
    case ExprKind::Member:
    case ExprKind::Index:
    case ExprKind::Contents: return writeAccess(expr, place);
    case ExprKind::Intrinsic: return writeIntrinsic(expr, place);
    default: return SourcePrinter::writeExpr(expr, place);
  }
}

void Printer::writeLiteral(const Expr& literal, Precedence place) {
  const ir::Scalar value = literal.value;
  const ScalarKind kind = literal.type->scalar;
  requireScalar(kind);
  const char* suffix = kLiteralSuffixes[static_cast<unsigned>(kind)];
  if (kind == ScalarKind::Bool) {
    out << (value.bits != 0 ? "true" : "false");
  } else if (ir::isInteger(kind)) {
    writeNumber(digitsOf(literal), suffix, place);
  } else if (std::isfinite(value.asFloat())) {
    // glslang folds constants from a literal's digits, without first rounding them to a half.
    writeNumber(target::floatDigits(value.asFloat(), kind == ScalarKind::Half ? ScalarKind::Float : kind), suffix,
                place);
  } else {
    // A division is a constant expression in every version, which a bit cast is not for every compiler.
    out << (std::isnan(value.asFloat()) ? "(0.0"
            : value.asFloat() < 0       ? "(-1.0"
                                        : "(1.0")
        << suffix << " / 0.0" << suffix << ')';
  }
}

void Printer::writeZero(const ir::Type* type) {
  if (type->isScalar()) return writeArgument(*builder_.zero(type));
  if (type->is(ir::ObjectKind::SpirvType)) return refuse("the zero of an inline SPIR-V type");
  writeType(type);
  out << '(';
  if (type->isNumeric() || type->isObject()) {
    writeZero(ir::scalarType(type->isObject() ? ScalarKind::UInt64 : type->scalar));
  } else if (ir::partCount(type) == 0) {
    out << '0';
  } else {
    for (unsigned part = 0; part < ir::partCount(type); ++part) {
      if (part != 0) out << ", ";
      writeZero(ir::partType(declarable(type), part));
    }
  }
  out << ')';
}

void Printer::writeConstructor(const Expr& expr, Precedence place) {
  if (expr.operands.empty() || isZeroMatrix(expr)) return writeZero(expr.type);
  const std::optional<BuiltIn> source = expr.is(ExprKind::Convert) ? builtInAt(*expr.operand(0)) : std::nullopt;
  if (source && source->kind == expr.type->scalar) return writeBuiltIn(*expr.operand(0), *source);
  if (isSignChange(expr) && isSignChange(*expr.operand(0))) return writeExpr(*expr.operand(0)->operand(0), place);

  writeType(expr.type);
  out << '(';
  if (const Expr* whole = matrixWithCorner(expr)) {
    writeArgument(*whole);
  } else if (wrapsElements(expr.type)) {
    ir::ExprList elements;
    for (Expr* element : expr.operands) elements.push_back(builder_.construct(declarable(expr.type)->element, element));
    writeElements(elements);
  } else if (expr.type->isArray() || (expr.type->isMatrix() && expr.operand(0)->is(ExprKind::Construct))) {
    writeElements(expr.operands);
  } else if (!expr.type->isVector() || expr.is(ExprKind::Convert)) {
    writeArguments(expr.operands);
  } else {
    // A vector's constructor converts its arguments by itself.
    ir::ExprList parts;
    for (Expr* part : expr.operands) parts.push_back(part->is(ExprKind::Convert) ? part->operand(0) : part);
    writeArguments(parts);
  }
  out << ')';
}

void Printer::writeOperator(const Expr& expr, Precedence place) {
  const bool isVector = expr.type->isVector();
  const bool isLogic = expr.type->isNumeric() && expr.type->scalar == ScalarKind::Bool;
  if (expr.is(ExprKind::Unary)) {
    if (isVector && expr.unary == ir::UnaryOp::Not) return writePattern("not($0)", expr, place);
  } else if (isVector && ir::isComparison(expr.binary)) {
    return writePattern(comparisonPattern(expr.binary), expr, place);
  } else if (isLogic && ir::isBitwise(expr.binary)) {
    const char* pattern = expr.is(BinaryOp::And)  ? "all(bvec2($*))"
                          : expr.is(BinaryOp::Or) ? "any(bvec2($*))"
                                                  : "$0 != $1";
    return writePattern(pattern, expr, place);
  }
  SourcePrinter::writeExpr(expr, place);
}

// A count need not have the type of what it shifts, and Mesa takes none of 64 bits.
void Printer::writeShift(const Expr& expr, Precedence place) {
  Expr* count = expr.operand(1);
  if (count->is(ExprKind::Convert) && isWord(count->operand(0)->type)) count = count->operand(0);
  if (ir::literalValue(count) || ir::bitWidth(count->type->scalar) == 64) count = asInt(count);
  Expr* operands[] = {expr.operand(0), count};
  Expr shift = expr;
  shift.operands = operands;
  SourcePrinter::writeExpr(shift, place);
}

void Printer::writeAssignment(const Expr& expr, Precedence place) {
  const std::optional<BuiltIn> builtIn = builtInAt(*expr.operand(0));
  if (!builtIn || !builtIn->kind) return SourcePrinter::writeExpr(expr, place);

  const bool hasValue = place != Precedence::Comma;
  Expr* value = expr.operand(1);
  if (expr.binary != BinaryOp::None) value = builder_.binary(expr.binary, expr.operand(0), value);
  if (hasValue) out << "uint(";
  writeBuiltIn(*expr.operand(0), *builtIn);
  out << " = ";
  writeArgument(*asInt(value));
  if (hasValue) out << ')';
}

void Printer::writeAccess(const Expr& expr, Precedence place) {
  if (expr.is(ExprKind::Variable)) {
    out << expr.variable->name;
    return;
  }
  const Expr& base = *expr.operand(0);
  if (expr.is(ExprKind::Contents)) {
    writeExpr(base, Precedence::Postfix);
    if (base.type->is(ir::ObjectKind::BufferPointer)) out << ".value";
  } else if (expr.is(ExprKind::Member)) {
    const bool inNamelessBlock = base.is(ExprKind::Contents) && base.operand(0)->is(ExprKind::Variable) &&
                                 isNamelessBlock(*base.operand(0)->variable);
    if (!inNamelessBlock) return SourcePrinter::writeExpr(expr, place);
    out << base.type->record->fields[expr.field].name;
  } else if (base.type->isResource()) {
    writeBufferData(base, base.type->is(ir::ObjectKind::ByteAddressBuffer) ? wordView(expr.type->scalar) : "");
    writeSubscript(*expr.operand(1));
  } else {
    writeExpr(base, Precedence::Postfix);
    writeSubscript(*expr.operand(1));
    if (base.is(ExprKind::Variable) && isInBlockArray(*base.variable, entry_, dialect_))
      out << '.' << base.variable->varying->linkName;
    else if (wrapsElements(base.type))
      out << ".items";
  }
}

void Printer::writeSubscript(const Expr& index) {
  HLSL2X_ENSURE_STACK(writeSubscript(index));
  const Expr& value = isSignChange(index) ? *index.operand(0) : index;
  out << '[';
  if (const std::optional<BuiltIn> builtIn = builtInAt(value); builtIn && builtIn->kind == ScalarKind::Int)
    writeBuiltIn(value, *builtIn);
  else if (value.is(ExprKind::Literal) && value.value.bits <= INT32_MAX)
    out << value.value.bits;
  else
    writeArgument(value);
  out << ']';
}

Expr* Printer::asInt(Expr* value) {
  if (!value) return nullptr;
  return builder_.convert(isSignChange(*value) ? value->operand(0) : value, ScalarKind::Int);
}

void Printer::writeIntrinsic(const Expr& use, Precedence place) {
  if (ir::takesTexOperands(use.intrinsic)) return writeTextureOperation(use);
  if (ir::isAtomic(use.intrinsic)) return writeAtomic(use);
  if (use.is(ir::Family::HitObject)) return writeHitObjectCall(use);
  switch (use.intrinsic) {
    case Intrinsic::TextureSize:
    case Intrinsic::TextureLevels:
    case Intrinsic::TextureSamples: return writeTextureQuery(use);
    case Intrinsic::Barrier: return writeBarrier(use, false);
    case Intrinsic::TraceRay:
    case Intrinsic::CallShader:
    case Intrinsic::QueryTrace: return writeRayCall(use);
    case Intrinsic::BufferLength:
      out << "uint(";
      writeBufferData(*use.operand(0));
      out << ".length())";
      return;
    case Intrinsic::IncrementCounter:
    case Intrinsic::DecrementCounter: {
      const bool increments = use.is(Intrinsic::IncrementCounter);
      const Group group(out, increments ? Precedence::Postfix : Precedence::Additive, place);
      out << "atomicAdd(";
      writeBufferData(*use.operand(0), kCounterView);
      out << (increments ? ", 1u)" : ", uint(-1)) - 1u");
      return;
    }
    case Intrinsic::SetMeshOutputCounts: vulkan::checkMeshOutputCounts(context, use); break;
    case Intrinsic::IsHelperLane:
      if (entry_.stage != Stage::Pixel) return writeZero(use.type);
      if (!options_.demote) break;
      require(Feature::Demote);
      return writeCall("helperInvocationEXT", {});
    default: break;
  }
  writeSpelling(use, place);
}

void Printer::writeSpelling(const Expr& use, Precedence place) {
  const Spelling spelling = spellingOf(use, dialect_);
  const ir::IntrinsicInfo& info = ir::infoOf(use.intrinsic);
  if (!spelling.pattern) return refuse(std::string("'") + info.name + "'");
  require(spelling.feature);
  if (use.type->isNumeric()) requireScalar(use.type->scalar);
  if (use.is(ir::Family::Derivative))
    requireDerivatives();
  else if (info.effects == ir::Effects::Convergent && !use.operands.empty())
    require(waveTypeFeature(use.operand(0)->type->scalar));
  writePattern(spelling.pattern, use, place);
}

void Printer::requireDerivatives() {
  if (entry_.stage == Stage::Compute)
    require(Feature::ComputeDerivatives);
  else if (entry_.stage != Stage::Pixel)
    refuse("a derivative in a " + describe(entry_.stage) + " shader");
}

void Printer::writeAtomic(const Expr& use) {
  const Expr& destination = *use.operand(0);
  const bool onTexel = destination.is(ExprKind::Texel);
  const ScalarKind kind = destination.type->scalar;
  if (ir::isFloat(kind) && use.is(Intrinsic::AtomicCompareExchange))
    return refuse("a compare-and-exchange on a float outside a byte-address buffer");
  if (ir::isFloat(kind) && !(onTexel && use.is(Intrinsic::AtomicExchange)))
    require(use.is(Intrinsic::AtomicMin) || use.is(Intrinsic::AtomicMax) ? Feature::AtomicFloatMinMax
                                                                         : Feature::AtomicFloat);
  if (ir::isInteger(kind) && ir::bitWidth(kind) == 64) require(Feature::AtomicInt64);

  out << (onTexel ? "imageAtomic" : "atomic") << atomicName(use.intrinsic);
  if (!onTexel) return writeCall("", use.operands);
  require(Feature::ImageAtomics);
  ir::ExprList arguments = {destination.operand(0), asInt(destination.operand(1))};
  if (Expr* sample = destination.given(3u)) arguments.push_back(asInt(sample));
  llvm::append_range(arguments, use.operands.drop_front());
  writeCall("", arguments);
}

void Printer::writeBarrier(const Expr& use, bool asStatements) {
  const uint64_t memory = use.operand(0)->value.bits;
  const uint64_t scope = use.operand(1)->value.bits;
  const bool inGroup = link::hasThreadGroup(entry_.stage);
  const bool waits = (scope & ir::kGroupSync) != 0;
  llvm::SmallVector<const char*, 2> calls;
  if ((memory & ir::kUavMemory) != 0)
    calls.push_back((scope & ir::kDeviceScope) != 0 || !inGroup ? "memoryBarrier()" : "groupMemoryBarrier()");
  // Vulkan's barrier() orders group memory by itself; older OpenGL drivers do not promise that.
  else if (memory != 0 && inGroup && !(waits && dialect_.isVulkan()))
    calls.push_back("memoryBarrierShared()");
  if (!calls.empty()) require(Feature::Barriers);
  if (waits) calls.push_back("barrier()");
  if (calls.empty() && !asStatements) out << "false";

  for (const char* const& call : calls) {
    out << (asStatements || &call == calls.begin() ? "" : ", ") << call;
    if (asStatements) endStatement();
  }
}

}  // namespace hlsl2x::glsl
