#include "target/glsl/spellings.h"

#include <array>

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/expressions/expand_intrinsics.h"

namespace hlsl2x::glsl {
namespace {

using enum ir::Intrinsic;
using ir::Expr;
using ir::ExprKind;
using ir::ScalarKind;

struct Row {
  ir::Intrinsic intrinsic;
  const char* pattern;
  Feature feature = Feature::None;
};

// clang-format off
constexpr Row kRows[] = {
    {Abs, "abs($0)"},
    {Acos, "acos($0)"},
    {Asin, "asin($0)"},
    {Atan, "atan($0)"},
    {Atan2, "atan($*)"},
    {Ceil, "ceil($0)"},
    {Clamp, "clamp($*)"},
    {Cos, "cos($0)"},
    {Cosh, "cosh($0)"},
    {Degrees, "degrees($0)"},
    {Exp, "exp($0)"},
    {Exp2, "exp2($0)"},
    {Floor, "floor($0)"},
    {Fma, "fma($*)"},
    {Frac, "fract($0)"},
    {IsInf, "isinf($0)"},
    {IsNan, "isnan($0)"},
    {Log, "log($0)"},
    {Log2, "log2($0)"},
    {Mad, "$0 * $s1 + $s2"},
    {Max, "max($0, $s1)"},
    {Min, "min($0, $s1)"},
    {Pow, "pow($*)"},
    {Radians, "radians($0)"},
    {Round, "roundEven($0)"},
    {Rsqrt, "inversesqrt($0)"},
    {Saturate, "clamp($0, $S(0), $S(1))"},
    {Sign, "$R(sign($0))"},
    {Sin, "sin($0)"},
    {Sinh, "sinh($0)"},
    {Sqrt, "sqrt($0)"},
    {Step, "step($s0, $1)"},
    {Tan, "tan($0)"},
    {Tanh, "tanh($0)"},
    {Trunc, "trunc($0)"},
    {All, "all($0)"},
    {Any, "any($0)"},
    {Select, "mix($2, $1, $0)"},

    {Cross, "cross($*)"},
    {Distance, "distance($*)"},
    {Dot, "dot($*)"},
    {FaceForward, "faceforward($*)"},
    {Length, "length($0)"},
    {Normalize, "normalize($0)"},
    {Reflect, "reflect($*)"},
    {Refract, "refract($*)"},
    {Determinant, "determinant($0)"},
    {Mul, "$1 * $0"},  // An HLSL row is a GLSL column.
    {Transpose, "transpose($0)"},

    {MakeDouble, "packDouble2x32(uvec2($*))", Feature::Double},
    {SplitDouble, "$1 = unpackDouble2x32($0).x, $2 = unpackDouble2x32($0).y"},
    {F16ToF32, "unpackHalf2x16($0).x"},
    {F32ToF16, "packHalf2x16(vec2($0, 0.0))"},
    {CountBits, "$R(bitCount($0))"},
    {FirstBitHigh, "$R(findMSB($0))"},
    {FirstBitLow, "$R(findLSB($0))"},
    {ReverseBits, "bitfieldReverse($0)"},

    {Ddx, "dFdx($0)"},
    {DdxCoarse, "dFdxCoarse($0)"},
    {DdxFine, "dFdxFine($0)", Feature::FineDerivatives},
    {Ddy, "dFdy($0)"},
    {DdyCoarse, "dFdyCoarse($0)"},
    {DdyFine, "dFdyFine($0)", Feature::FineDerivatives},
    {Fwidth, "fwidth($0)"},
    {EvaluateAtSample, "interpolateAtSample($0, int($1))", Feature::Interpolants},
    {EvaluateAtCentroid, "interpolateAtCentroid($0)", Feature::Interpolants},
    {EvaluateSnapped, "interpolateAtOffset($0, vec2($1 << 28 >> 28) / 16.0)", Feature::Interpolants},
    {TargetSampleCount, "uint(gl_NumSamples)", Feature::SampleCount},
    {IsHelperLane, "gl_HelperInvocation", Feature::HelperInvocation},

    {WaveIsFirstLane, "subgroupElect()", Feature::WaveBasic},
    {WaveLaneIndex, "gl_SubgroupInvocationID", Feature::WaveBasic},
    {WaveLaneCount, "gl_SubgroupSize", Feature::WaveBasic},
    {WaveAnyTrue, "subgroupAny($0)", Feature::WaveVote},
    {WaveAllTrue, "subgroupAll($0)", Feature::WaveVote},
    {WaveAllEqual, "subgroupAllEqual($0)", Feature::WaveVote},
    {WaveBallot, "subgroupBallot($0)", Feature::WaveBallot},
    {WaveCountBits, "subgroupBallotBitCount(subgroupBallot($0))", Feature::WaveBallot},
    {WavePrefixCountBits, "subgroupBallotExclusiveBitCount(subgroupBallot($0))", Feature::WaveBallot},
    {WaveReadLaneFirst, "subgroupBroadcastFirst($0)", Feature::WaveBallot},
    {WaveReadLaneAt, "subgroupShuffle($*)", Feature::WaveShuffle},
    {WaveSum, "subgroupAdd($0)", Feature::WaveArithmetic},
    {WaveProduct, "subgroupMul($0)", Feature::WaveArithmetic},
    {WaveMin, "subgroupMin($0)", Feature::WaveArithmetic},
    {WaveMax, "subgroupMax($0)", Feature::WaveArithmetic},
    {WaveBitAnd, "subgroupAnd($0)", Feature::WaveArithmetic},
    {WaveBitOr, "subgroupOr($0)", Feature::WaveArithmetic},
    {WaveBitXor, "subgroupXor($0)", Feature::WaveArithmetic},
    {WavePrefixSum, "subgroupExclusiveAdd($0)", Feature::WaveArithmetic},
    {WavePrefixProduct, "subgroupExclusiveMul($0)", Feature::WaveArithmetic},
    {QuadReadLaneAt, "subgroupShuffle($0, (gl_SubgroupInvocationID & ~3u) | $1)", Feature::WaveShuffle},
    {QuadReadAcrossX, "subgroupQuadSwapHorizontal($0)", Feature::WaveQuad},
    {QuadReadAcrossY, "subgroupQuadSwapVertical($0)", Feature::WaveQuad},
    {QuadReadAcrossDiagonal, "subgroupQuadSwapDiagonal($0)", Feature::WaveQuad},

    {FullyMapped, "$0 != 0u"},
    {NonUniformIndex, "nonuniformEXT($0)", Feature::NonUniform},
    {SetMeshOutputCounts, "SetMeshOutputsEXT($*)"},
    {DispatchMesh, "EmitMeshTasksEXT($0, $1, $2)"},

    {IgnoreHit, "ignoreIntersectionEXT"},
    {AcceptHitAndEndSearch, "terminateRayEXT"},
    {ReportHit, "reportIntersectionEXT($0, $1)"},
    {DispatchRaysIndex, "gl_LaunchIDEXT"},
    {DispatchRaysDimensions, "gl_LaunchSizeEXT"},
    {WorldRayOrigin, "gl_WorldRayOriginEXT"},
    {WorldRayDirection, "gl_WorldRayDirectionEXT"},
    {RayTMin, "gl_RayTminEXT"},
    {RayTCurrent, "gl_RayTmaxEXT"},
    {RayFlags, "gl_IncomingRayFlagsEXT"},
    {ObjectRayOrigin, "gl_ObjectRayOriginEXT"},
    {ObjectRayDirection, "gl_ObjectRayDirectionEXT"},
    {PrimitiveIndex, "uint(gl_PrimitiveID)"},
    {InstanceId, "uint(gl_InstanceCustomIndexEXT)"},
    {InstanceIndex, "uint(gl_InstanceID)"},
    {GeometryIndex, "uint(gl_GeometryIndexEXT)"},
    {HitKind, "gl_HitKindEXT"},
    {ObjectToWorld, "gl_ObjectToWorldEXT"},
    {WorldToObject, "gl_WorldToObjectEXT"},

    {QueryProceed, "rayQueryProceedEXT($0)"},
    {QueryAbort, "rayQueryTerminateEXT($0)"},
    {QueryCommitTriangle, "rayQueryConfirmIntersectionEXT($0)"},
    {QueryCommitProcedural, "rayQueryGenerateIntersectionEXT($*)"},
    {QueryNonOpaque, "!rayQueryGetIntersectionCandidateAABBOpaqueEXT($0)"},
    {QueryRayFlags, "rayQueryGetRayFlagsEXT($0)"},
    {QueryRayTMin, "rayQueryGetRayTMinEXT($0)"},
    {QueryWorldRayOrigin, "rayQueryGetWorldRayOriginEXT($0)"},
    {QueryWorldRayDirection, "rayQueryGetWorldRayDirectionEXT($0)"},
    {QueryHitType, "rayQueryGetIntersectionTypeEXT($*)"},
    {QueryRayT, "rayQueryGetIntersectionTEXT($*)"},
    {QueryInstanceIndex, "uint(rayQueryGetIntersectionInstanceIdEXT($*))"},
    {QueryInstanceId, "uint(rayQueryGetIntersectionInstanceCustomIndexEXT($*))"},
    {QueryHitGroupOffset, "rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT($*)"},
    {QueryGeometryIndex, "uint(rayQueryGetIntersectionGeometryIndexEXT($*))"},
    {QueryPrimitiveIndex, "uint(rayQueryGetIntersectionPrimitiveIndexEXT($*))"},
    {QueryObjectRayOrigin, "rayQueryGetIntersectionObjectRayOriginEXT($*)"},
    {QueryObjectRayDirection, "rayQueryGetIntersectionObjectRayDirectionEXT($*)"},
    {QueryObjectToWorld, "rayQueryGetIntersectionObjectToWorldEXT($*)"},
    {QueryWorldToObject, "rayQueryGetIntersectionWorldToObjectEXT($*)"},
    {QueryBarycentrics, "rayQueryGetIntersectionBarycentricsEXT($*)"},
    {QueryFrontFace, "rayQueryGetIntersectionFrontFaceEXT($*)"},

    {Printf, "debugPrintfEXT($*)", Feature::Printf},
    {ReadClock, "clockARB()", Feature::SubgroupClock},
    {PointerCast, "$R($0)"},
};
// clang-format on

constexpr auto kSpellings = [] {
  std::array<Spelling, ir::kIntrinsicCount> table;
  for (const Row& row : kRows) table[static_cast<size_t>(row.intrinsic)] = {row.pattern, row.feature};
  return table;
}();

bool isUnsigned(ScalarKind kind) { return ir::isInteger(kind) && !ir::isSigned(kind); }

const char* bitcastPattern(ScalarKind from, ScalarKind to) {
  if (ir::isFloat(from) == ir::isFloat(to)) return "$R($0)";
  switch (ir::isFloat(from) ? to : from) {
    case ScalarKind::Int16: return ir::isFloat(from) ? "float16BitsToInt16($0)" : "int16BitsToFloat16($0)";
    case ScalarKind::UInt16: return ir::isFloat(from) ? "float16BitsToUint16($0)" : "uint16BitsToFloat16($0)";
    case ScalarKind::Int64: return ir::isFloat(from) ? "doubleBitsToInt64($0)" : "int64BitsToDouble($0)";
    case ScalarKind::UInt64: return ir::isFloat(from) ? "doubleBitsToUint64($0)" : "uint64BitsToDouble($0)";
    case ScalarKind::Int: return ir::isFloat(from) ? "floatBitsToInt($0)" : "intBitsToFloat($0)";
    default: return ir::isFloat(from) ? "floatBitsToUint($0)" : "uintBitsToFloat($0)";
  }
}

/// Where the table's spelling does not fit the operands or the dialect, or a shorter one does.
Spelling specialSpelling(const Expr& use, const Dialect& dialect) {
  const ScalarKind kind = use.operands.empty() ? ScalarKind::Bool : use.operand(0)->type->scalar;
  const auto areSplats = [&](unsigned first) {
    return use.operand(first)->is(ExprKind::Splat) && use.operand(first + 1)->is(ExprKind::Splat);
  };
  const auto literal = [&](unsigned index) { return ir::literalValue(use.operand(index)); };
  constexpr ir::Scalar kDeviceScope = {1};
  switch (use.intrinsic) {
    case Abs: return {isUnsigned(kind) ? "$0" : nullptr};
    case Sign: return {isUnsigned(kind) ? "$R(min($0, $S(1)))" : kind == ScalarKind::Int ? "sign($0)" : nullptr};
    case Saturate: return {kind == ScalarKind::Float ? "clamp($0, 0.0, 1.0)" : nullptr};
    case Clamp: return {areSplats(1) ? "clamp($0, $s1, $s2)" : nullptr};
    case Bitcast: return {bitcastPattern(kind, use.type->scalar)};
    case DdxCoarse: return {dialect.has(Feature::FineDerivatives) ? nullptr : "dFdx($0)"};
    case DdyCoarse: return {dialect.has(Feature::FineDerivatives) ? nullptr : "dFdy($0)"};
    // A helper covers no sample.
    case IsHelperLane:
      return {dialect.isEs() || dialect.has(Feature::HelperInvocation) ? nullptr : "gl_SampleMaskIn[0] == 0",
              Feature::SampleVariables};
    case QuadReadLaneAt: return {literal(1) ? "subgroupQuadBroadcast($*)" : nullptr, Feature::WaveQuad};
    case EmitVertex:
      return literal(0)->bits == 0 ? Spelling{"EmitVertex()"} : Spelling{"EmitStreamVertex(int($0))", Feature::Streams};
    case EndPrimitive:
      return literal(0)->bits == 0 ? Spelling{"EndPrimitive()"}
                                   : Spelling{"EndStreamPrimitive(int($0))", Feature::Streams};
    case ReadClock: return {literal(0) == kDeviceScope ? "clockRealtimeEXT()" : nullptr, Feature::DeviceClock};
    default: return {};
  }
}

/// A body that calls the intrinsic on each component.
std::string componentwise(const Expr& use) {
  const bool hasResult = !use.type->isVoid();
  std::string body = hasResult ? "return R(" : "";
  for (unsigned component = 0; component < use.operand(0)->type->columns; ++component) {
    body += std::string(component == 0 ? "" : hasResult ? ", " : "; ") + ir::infoOf(use.intrinsic).name + "(";
    for (unsigned index = 0; index < use.operands.size(); ++index)
      body += (index == 0 ? "" : ", ") + std::string{static_cast<char>('a' + index), '.', "xyzw"[component]};
    body += ")";
  }
  return body + (hasResult ? ");" : ";");
}

/// For 32-bit values in the dialects that lack Feature::BitFunctions or Feature::HalfPacking.
const char* polyfillOf(const Expr& use) {
  switch (use.intrinsic) {
    case CountBits:
      return "U n = (U)a; n -= (n >> 1) & 0x55555555u; n = (n & 0x33333333u) + ((n >> 2) & 0x33333333u);"
             "return ((n + (n >> 4)) & 0x0F0F0F0Fu) * 0x01010101u >> 24;";
    case FirstBitLow: return "U n = (U)a; return countbits((n & (0u - n)) - 1u) | (0u - (U)(n == 0u));";
    case FirstBitHigh:
      if (ir::isSigned(use.operand(0)->type->scalar)) return "return firstbithigh((U)(a ^ (a >> 31)));";
      return "U n = a; n |= n >> 1; n |= n >> 2; n |= n >> 4; n |= n >> 8; n |= n >> 16; return countbits(n) - 1u;";
    case ReverseBits:
      return "U n = (U)a; n = (n & 0x55555555u) << 1 | (n >> 1 & 0x55555555u);"
             "n = (n & 0x33333333u) << 2 | (n >> 2 & 0x33333333u); n = (n & 0x0F0F0F0Fu) << 4 | (n >> 4 & 0x0F0F0F0Fu);"
             "n = (n & 0x00FF00FFu) << 8 | (n >> 8 & 0x00FF00FFu); return (R)(n << 16 | n >> 16);";
    case F16ToF32:
      return "uint bits = a & 0x7FFFu;"
             "uint magnitude = bits < 0x400u ? asuint(bits * 5.9604644775390625e-8f)"
             "                               : (bits << 13) + (bits < 0x7C00u ? 0x38000000u : 0x70000000u);"
             "return asfloat(magnitude | (a & 0x8000u) << 16);";
    default:
      return "uint bits = asuint(a) & 0x7FFFFFFFu; uint negative = asuint(a) >> 16 & 0x8000u;"
             "if (bits >= 0x477FF000u) return negative | (bits > 0x7F800000u ? 0x7E00u : 0x7C00u);"
             "if (bits < 0x38800000u) return negative | (uint)round(abs(a) * 16777216.0f);"
             "return negative | (bits - 0x38000000u + 0xFFFu + (bits >> 13 & 1u)) >> 13;";
  }
}

}  // namespace

Spelling spellingOf(const Expr& use, const Dialect& dialect) {
  const Spelling special = specialSpelling(use, dialect);
  return special.pattern ? special : kSpellings[static_cast<size_t>(use.intrinsic)];
}

std::string chooseBody(const Expr& use, const Dialect& dialect) {
  const ir::Type* type = use.operands.empty() ? use.type : use.operand(0)->type;
  switch (use.intrinsic) {
    case Dot: return ir::isFloat(type->scalar) ? "" : lower::standardBody(use);
    case Select:
      if (ir::isFloat(use.type->scalar) || dialect.has(Feature::IntegerMix)) return "";
      return type->isVector() ? componentwise(use) : "return a ? b : c;";
    case CountBits:
    case FirstBitHigh:
    case FirstBitLow:
    case ReverseBits:
      if (ir::bitWidth(type->scalar) != 32) return lower::standardBody(use);
      return dialect.has(Feature::BitFunctions) ? "" : polyfillOf(use);
    case F16ToF32:
    case F32ToF16:
      return type->isVector() ? componentwise(use) : dialect.has(Feature::HalfPacking) ? "" : polyfillOf(use);
    case MakeDouble:
    case SplitDouble:
    case WaveAllEqual: return type->isVector() ? componentwise(use) : "";
    case Ddx:
    case DdxCoarse:
    case DdxFine:
    case Ddy:
    case DdyCoarse:
    case DdyFine:
    case Fwidth:
      // Vulkan takes derivatives of 32-bit floats only.
      return type->scalar == ScalarKind::Float ? ""
                                               : std::string("return (R)") + ir::infoOf(use.intrinsic).name + "((F)a);";
    default: return spellingOf(use, dialect).pattern ? "" : lower::standardBody(use);
  }
}

}  // namespace hlsl2x::glsl
