// The names of the built-in functions, and the calls of those whose signature in intrinsics.def says everything.
#include "ir/queries.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"
#include "support/one_of.h"

namespace hlsl2x::sema {

struct BuiltinFunction {
  llvm::StringLiteral name;
  IrregularCall* call;  ///< Null for a regular one, whose `detail` is its ir::Intrinsic.
  unsigned detail = 0;
};

namespace {

using ir::Intrinsic;
using ir::ScalarKind;
namespace traits = ir::traits;

HLSL2X_ERROR(NoMatchingIntrinsic, "no-matching-function", "no version of '{0}' takes {1}");

template <typename Enum>
constexpr unsigned number(Enum value) {
  return static_cast<unsigned>(value);
}
constexpr unsigned barrier(unsigned memory, unsigned scope) { return memory << 8 | scope; }
constexpr unsigned kAllMemory = ir::kUavMemory | ir::kGroupSharedMemory;

// An irregular row comes first, so it wins over a regular one of the same name.
constexpr BuiltinFunction kFunctions[] = {
    {"mul", callMul},
    {"transpose", callTranspose},
    {"asfloat", callBitcast, number(ScalarKind::Float)},
    {"asint", callBitcast, number(ScalarKind::Int)},
    {"asuint", callBitcast, number(ScalarKind::UInt)},
    {"asfloat16", callBitcast, number(ScalarKind::Half)},
    {"asint16", callBitcast, number(ScalarKind::Int16)},
    {"asuint16", callBitcast, number(ScalarKind::UInt16)},
    {"and", callLogical, number(ir::BinaryOp::And)},
    {"or", callLogical, number(ir::BinaryOp::Or)},
    {"select", callSelect},
    {"unpack_s8s16", callUnpack, number(ScalarKind::Int16)},
    {"unpack_u8u16", callUnpack, number(ScalarKind::UInt16)},
    {"unpack_s8s32", callUnpack, number(ScalarKind::Int)},
    {"unpack_u8u32", callUnpack, number(ScalarKind::UInt)},
    {"pack_s8", callPack, number(ScalarKind::PackedInt8)},
    {"pack_u8", callPack, number(ScalarKind::PackedUInt8)},
    {"pack_clamp_s8", callPackClamped, number(ScalarKind::PackedInt8)},
    {"pack_clamp_u8", callPackClamped, number(ScalarKind::PackedUInt8)},
    {"GroupMemoryBarrier", callFixedBarrier, barrier(ir::kGroupSharedMemory, ir::kGroupScope)},
    {"GroupMemoryBarrierWithGroupSync", callFixedBarrier,
     barrier(ir::kGroupSharedMemory, ir::kGroupScope | ir::kGroupSync)},
    {"DeviceMemoryBarrier", callFixedBarrier, barrier(ir::kUavMemory, ir::kDeviceScope)},
    {"DeviceMemoryBarrierWithGroupSync", callFixedBarrier, barrier(ir::kUavMemory, ir::kDeviceScope | ir::kGroupSync)},
    {"AllMemoryBarrier", callFixedBarrier, barrier(kAllMemory, ir::kDeviceScope)},
    {"AllMemoryBarrierWithGroupSync", callFixedBarrier, barrier(kAllMemory, ir::kDeviceScope | ir::kGroupSync)},
    {"Barrier", callBarrier},
    {"InterlockedAdd", callAtomic},
    {"InterlockedAnd", callAtomic},
    {"InterlockedOr", callAtomic},
    {"InterlockedXor", callAtomic},
    {"InterlockedMin", callAtomic},
    {"InterlockedMax", callAtomic},
    {"InterlockedExchange", callAtomic},
    {"InterlockedCompareStore", callAtomic},
    {"InterlockedCompareExchange", callAtomic},
    {"InterlockedCompareStoreFloatBitwise", callAtomic},
    {"InterlockedCompareExchangeFloatBitwise", callAtomic},
    {"printf", callPrintf},
    {"DispatchMesh", callDispatchMesh},
    {"TraceRay", callTraceRay},
    {"CallShader", callCallShader},
    {"ReportHit", callReportHit},
    {"ObjectToWorld", callTransposedTransform, number(Intrinsic::ObjectToWorld)},
    {"ObjectToWorld3x4", callTransposedTransform, number(Intrinsic::ObjectToWorld)},
    {"WorldToObject", callTransposedTransform, number(Intrinsic::WorldToObject)},
    {"WorldToObject3x4", callTransposedTransform, number(Intrinsic::WorldToObject)},
#define INTRINSIC(id, name, ...) {name, nullptr, number(Intrinsic::id)},
#define OPERATION(...)
#include "ir/intrinsics.def"
    {"abort", callUnsupported},
    {"tex1D", callUnsupported},
    {"tex2D", callUnsupported},
    {"tex2Dbias", callUnsupported},
    {"tex2Dgrad", callUnsupported},
    {"tex2Dlod", callUnsupported},
    {"tex2Dproj", callUnsupported},
    {"tex3D", callUnsupported},
    {"tex3Dlod", callUnsupported},
    {"texCUBE", callUnsupported},
    {"texCUBElod", callUnsupported},
};

/// One word of a signature.
struct Slot {
  llvm::StringRef type;
  bool isOutput = false;

  bool isGeneric() const { return type.size() == 1; }
  bool sharesKind() const { return type == "T" || type == "S"; }
  bool sharesShape() const { return isGeneric() && type != "S"; }
};

/// A signature, with the T that the arguments of one call give it.
struct Signature {
  Slot result;
  llvm::SmallVector<Slot, 6> parameters;
  const ir::Type* overloaded = nullptr;
};

Signature parseSignature(llvm::StringRef text) {
  auto [result, rest] = text.split(':');
  Signature signature{{result}};
  while (rest.consume_front(" ")) {
    const bool isOutput = rest.consume_front(">");
    const llvm::StringRef word = rest.take_until([](char each) { return each == ' '; });
    signature.parameters.push_back({word, isOutput});
    rest = rest.drop_front(word.size());
  }
  return signature;
}

const ir::Type* typeOf(const Context& cx, const Slot& slot, const ir::Type* overloaded) {
  if (slot.isGeneric()) {
    switch (slot.type.front()) {
      case 'S': return ir::scalarType(overloaded->scalar);
      case 'B': return ir::withScalar(overloaded, ScalarKind::Bool);
      case 'I': return ir::withScalar(overloaded, ScalarKind::Int);
      case 'U': return ir::withScalar(overloaded, ScalarKind::UInt);
      case 'F': return ir::withScalar(overloaded, ScalarKind::Float);
      case 'D': return ir::withScalar(overloaded, ScalarKind::Double);
      default: return overloaded;
    }
  }
  if (slot.type == "void") return ir::voidType();
  const llvm::StringRef sizes = slot.type.drop_while(llvm::isAlpha);
  const ScalarKind kind = llvm::StringSwitch<ScalarKind>(slot.type.drop_back(sizes.size()))
                              .Case("bool", ScalarKind::Bool)
                              .Case("int", ScalarKind::Int)
                              .Case("uint", ScalarKind::UInt)
                              .Case("half", cx.halfKind())
                              .Default(ScalarKind::Float);
  if (sizes.size() == 3) return ir::matrixType(kind, sizes[0] - '0', sizes[2] - '0');
  return sizes.empty() ? ir::scalarType(kind) : ir::vectorType(kind, sizes[0] - '0');
}

/// A kind that the intrinsic lacks is converted to the first that it has, except that nothing becomes a double.
std::optional<ScalarKind> acceptedKind(ScalarKind kind, uint8_t scalars) {
  if (scalars == traits::Doubles)
    return kind == ScalarKind::Double || isLiteral(kind) ? std::optional(ScalarKind::Double) : std::nullopt;
  if (kind == ScalarKind::PackedInt8 || kind == ScalarKind::PackedUInt8) kind = ScalarKind::UInt;
  if (scalars == traits::Integers && ir::isMinPrecision(kind)) kind = ir::machineKind(kind);
  const uint8_t group = kind == ScalarKind::Bool     ? traits::Bools
                        : kind == ScalarKind::Double ? traits::Doubles
                        : ir::isFloat(kind)          ? traits::Floats
                                                     : traits::Integers;
  if ((scalars & group) != 0) return kind;
  return (scalars & traits::Floats) != 0 ? ScalarKind::Float : ScalarKind::Int;
}

/// The smallest of the arguments' shapes, where a scalar fits any.
const ir::Type* narrowestShape(const ir::Type* shape, const ir::Type* next) {
  if (shape->isScalar() || next->isScalar()) return shape->isScalar() ? next : shape;
  if (shape->kind != next->kind) return nullptr;
  const unsigned columns = std::min(shape->columns, next->columns);
  return shape->isVector() ? ir::vectorType(shape->scalar, columns)
                           : ir::matrixType(shape->scalar, std::min(shape->rows, next->rows), columns);
}

const ir::Type* acceptedShape(const ir::Type* shape, traits::Shapes shapes) {
  switch (shapes) {
    case traits::Fixed:
    case traits::AnyShape: return shape;
    case traits::Vectors: return shape->isMatrix() ? nullptr : shape;
    case traits::Vector3:
    case traits::Vector4:
      return shape->isMatrix() ? nullptr : ir::vectorType(shape->scalar, shapes == traits::Vector3 ? 3 : 4);
    case traits::Squares: {
      const unsigned size = std::min<unsigned>(shape->rows, shape->columns);
      return shape->isVector() ? nullptr : ir::matrixType(shape->scalar, size, size);
    }
  }
  return nullptr;
}

/// Whether a call on literals is a literal itself, whose width its use decides.
bool staysLiteral(const Signature& signature, const ir::IntrinsicInfo& info) {
  return signature.result.sharesKind() && info.effects == ir::Effects::Pure && info.scalars != traits::Integers;
}

std::optional<Signature> match(const Context& cx, Intrinsic intrinsic, llvm::ArrayRef<ir::Expr*> arguments) {
  const ir::IntrinsicInfo& info = ir::infoOf(intrinsic);
  Signature signature = parseSignature(info.signature);
  if (signature.parameters.size() != arguments.size()) return std::nullopt;

  std::optional<ScalarKind> kind, settledKind;
  const ir::Type* shape = ir::floatType();
  for (const auto& [slot, argument] : llvm::zip(signature.parameters, arguments)) {
    if (!isArithmetic(argument->type)) return std::nullopt;
    if (slot.sharesShape()) shape = narrowestShape(shape, withoutEnum(argument->type));
    if (!shape) return std::nullopt;
    if (!slot.sharesKind()) continue;
    const auto differs = [&](const ir::Expr* other) {
      return other->type != argument->type && other->type->scalar != ScalarKind::Bool;
    };
    const ScalarKind own = kindBeside(argument->type, llvm::any_of(arguments, differs) ? nullptr : argument->type);
    kind = commonKind(kind.value_or(own), own);
    const ScalarKind settled = settledType(argument)->scalar;
    settledKind = commonKind(settledKind.value_or(settled), settled);
  }
  if (kind && isLiteral(*kind) && !staysLiteral(signature, info) && info.scalars != traits::Doubles) kind = settledKind;
  if (kind && intrinsic == Intrinsic::Frexp) kind = ScalarKind::Float;
  kind = kind ? acceptedKind(*kind, info.scalars) : ScalarKind::Float;
  shape = acceptedShape(shape, info.shapes);
  if (!kind || !shape || (intrinsic == Intrinsic::AddUint64 && !isOneOf(shape->columns, 2, 4))) return std::nullopt;
  if (shape->isLongVector() && ir::isIn(intrinsic, ir::Family::Interpolant | ir::Family::Handle)) return std::nullopt;

  signature.overloaded = ir::withScalar(shape, *kind);
  for (const auto& [slot, argument] : llvm::zip(signature.parameters, arguments))
    if (!canConvert(cx, argument->type, typeOf(cx, slot, signature.overloaded))) return std::nullopt;
  return signature;
}

bool isDeclaredFlat(const ir::Expr* place) {
  for (; ir::isAccess(place) || place->is(ir::ExprKind::Convert); place = place->operand(0))
    if (place->is(ir::ExprKind::Member) &&
        place->operand(0)->type->record->fields[place->field].annotations->interpolation.flat)
      return true;
  return place->is(ir::ExprKind::Variable) && place->variable->annotations->interpolation.flat;
}

/// What DXC asks of the first argument beyond our signature, if the call falls short of it.
const char* unmetDemand(const Context& cx, Intrinsic intrinsic, const ir::Expr* argument) {
  const ScalarKind kind = argument->type->scalar;
  if (isOneOf(intrinsic, Intrinsic::WaveBitAnd, Intrinsic::WaveBitOr, Intrinsic::WaveBitXor) &&
      isOneOf(kind, ScalarKind::Float, ScalarKind::Double, ScalarKind::Bool, ScalarKind::Int))
    return "an unsigned integer";
  if (intrinsic == Intrinsic::AttributeAtVertex && !cx.targetsDirect3D() && !isDeclaredFlat(argument))
    return "declared 'nointerpolation'";
  return nullptr;
}

}  // namespace

const BuiltinFunction* findBuiltinFunction(Context& cx, const syntax::Identifier* name) {
  uint16_t& cached = cx.builtinFunctions[name->id];
  if (cached == 0) {
    const auto* row = llvm::find_if(kFunctions, [&](const BuiltinFunction& each) { return each.name == name->text; });
    cached = row - std::begin(kFunctions) + 1;
  }
  return cached <= std::size(kFunctions) ? &kFunctions[cached - 1] : nullptr;
}

ir::Expr* callRegular(Context& cx, Call& call, Intrinsic intrinsic) {
  const std::optional<Signature> signature = match(cx, intrinsic, call.arguments);
  if (!signature) {
    const size_t count = parseSignature(ir::infoOf(intrinsic).signature).parameters.size();
    if (!requireArgumentCount(cx, call, count, count)) return cx.at(call.range).error();
    return cx.fail(call.location, NoMatchingIntrinsic, call.name, call.argumentTypes());
  }
  if (followsDxc(cx) && !call.arguments.empty())
    if (const char* demand = unmetDemand(cx, intrinsic, call.arguments[0])) return wrongArgument(cx, call, 0, demand);
  BuiltinCall builder(cx, call);
  ir::ExprList operands;
  for (const auto& [index, slot] : llvm::enumerate(signature->parameters)) {
    const ir::Type* type = typeOf(cx, slot, signature->overloaded);
    operands.push_back(slot.isOutput ? builder.output(index, type) : builder.input(index, type));
  }
  ir::Expr* result = builder.finish(intrinsic, typeOf(cx, signature->result, signature->overloaded), operands);
  return isLiteral(result->type) ? foldLiterals(cx, result) : result;
}

ir::Expr* callBuiltinFunction(Context& cx, const BuiltinFunction& function, Call& call) {
  if (call.hasTemplateArguments()) return refuseTemplateArguments(cx, call);
  return function.call ? function.call(cx, call, function.detail)
                       : callRegular(cx, call, static_cast<Intrinsic>(function.detail));
}

std::vector<llvm::StringRef> builtinFunctionNames() {
  std::vector<llvm::StringRef> names;
  for (const BuiltinFunction& function : kFunctions) names.push_back(function.name);
  return names;
}

}  // namespace hlsl2x::sema
