#include "target/msl/spellings.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/queries.h"
#include "lower/expressions/expand_intrinsics.h"

namespace hlsl2x::msl {
namespace {

using ir::Expr;
using ir::ScalarKind;
using enum ir::Intrinsic;

bool isNonZero(const Expr* literal) { return ir::literalValue(literal).value_or(ir::Scalar{0}).bits != 0; }

llvm::StringRef mathPattern(const Expr& use, const ir::Type* type) {
  const bool isFloat = ir::isFloat(type->scalar), isHalf = type->scalar == ScalarKind::Half;
  switch (use.intrinsic) {
    // The magnitude of the least integer overflows.
    case Abs: return ir::isSigned(type->scalar) ? "$R(absdiff($0, $R(0)))" : "abs($0)";
    case Acos: return "acos($0)";
    case Asin: return "asin($0)";
    case Atan: return "atan($0)";
    // The fast atan2 is NaN at the origin, and the fast tanh for large values.
    // Halves have no precise ones, and are widened.
    case Atan2: return isHalf ? "" : "precise::atan2($*)";
    case Tanh: return isHalf ? "" : "precise::tanh($0)";
    case Ceil: return "ceil($0)";
    case Clamp: return "clamp($*)";
    case Cos: return "cos($0)";
    case Cosh: return "cosh($0)";
    case Degrees: return isHalf ? "$0 * 57.3h" : "$0 * 57.29578";
    case Radians: return isHalf ? "$0 * 0.01746h" : "$0 * 0.017453292";
    case Exp: return "exp($0)";
    case Exp2: return "exp2($0)";
    case Floor: return "floor($0)";
    case Fmod: return isFloat ? "fmod($*)" : "remainderOf($*)";
    case Frac: return "fract($0)";
    case IsFinite: return "isfinite($0)";
    case IsInf: return "isinf($0)";
    case IsNan: return "isnan($0)";
    case IsNormal: return "isnormal($0)";
    case Log: return "log($0)";
    case Log2: return "log2($0)";
    case Mad: return isFloat ? "fma($*)" : ir::bitWidth(type->scalar) == 16 ? "$R($0 * $1 + $2)" : "$0 * $1 + $2";
    case Max: return "max($*)";
    case Min: return "min($*)";
    case Pow: return "pow($*)";
    case Round: return "rint($0)";
    case Rsqrt: return "rsqrt($0)";
    case Saturate: return "saturate($0)";
    case Sign: return isFloat ? "$R(sign($0))" : "";
    case Sin: return "sin($0)";
    case Sinh: return "sinh($0)";
    case Sqrt: return "sqrt($0)";
    case Step: return "step($*)";
    case Tan: return "tan($0)";
    case Trunc: return "trunc($0)";
    case All: return "all($0)";
    case Any: return "any($0)";
    case Select: return "select($2, $1, $0)";
    default: return "";
  }
}

/// Metal's take no scalars, and no integers.
llvm::StringRef geometricPattern(const Expr& use, const ir::Type* type) {
  if (use.is(Mul)) return "$1 * $0";
  if (use.is(Length) && type->isScalar()) return "abs($0)";
  if (use.is(Distance) && type->isScalar()) return "abs($0 - $1)";
  if (type->isScalar() || !ir::isFloat(type->scalar)) return "";
  switch (use.intrinsic) {
    case Cross: return "cross($*)";
    case Distance: return "distance($*)";
    case Dot: return "dot($*)";
    case FaceForward: return "faceforward($*)";
    case Length: return "length($0)";
    case Normalize: return "normalize($0)";
    case Reflect: return "reflect($*)";
    case Refract: return "refract($*)";
    case Determinant: return "determinant($0)";
    case Transpose: return "transpose($0)";
    default: return "";
  }
}

llvm::StringRef bitPattern(const Expr& use, const ir::Type* type) {
  static constexpr llvm::StringLiteral kFromHalves[] = {
      "float(as_type<half>(ushort($0)))", "float2(as_type<half2>(ushort2($0)))", "float3(as_type<half3>(ushort3($0)))",
      "float4(as_type<half4>(ushort4($0)))"};
  static constexpr llvm::StringLiteral kToHalves[] = {
      "uint(as_type<ushort>(half($0)))", "uint2(as_type<ushort2>(half2($0)))", "uint3(as_type<ushort3>(half3($0)))",
      "uint4(as_type<ushort4>(half4($0)))"};
  const bool isNarrow = ir::bitWidth(type->scalar) <= 32, isUInt = type->scalar == ScalarKind::UInt;
  switch (use.intrinsic) {
    case Bitcast: return "as_type<$R>($0)";
    case MakeDouble: return "$R($0) | ($R($1) << 32ul)";
    case F16ToF32: return kFromHalves[type->columns - 1];
    case F32ToF16: return kToHalves[type->columns - 1];
    case CountBits: return isUInt ? "popcount($0)" : isNarrow ? "$R(popcount($0))" : "";
    // With no bit set, clz gives 32.
    case FirstBitHigh: return isUInt ? "31u - clz($0)" : "";
    case ReverseBits: return isNarrow ? "reverse_bits($0)" : "";
    default: return "";
  }
}

llvm::StringRef fragmentPattern(const Expr& use) {
  switch (use.intrinsic) {
    case Ddx:
    case DdxCoarse:
    case DdxFine: return "dfdx($0)";
    case Ddy:
    case DdyCoarse:
    case DdyFine: return "dfdy($0)";
    case Fwidth: return "fwidth($0)";
    case EvaluateAtSample: return "$0.interpolate_at_sample($1)";
    case EvaluateAtCentroid: return "$0.interpolate_at_centroid()";
    // Metal measures from the pixel's corner, and Direct3D in sixteenths from its centre.
    case EvaluateSnapped:
      return ir::literalValue(use.operand(1)) == ir::Scalar{0}
                 ? "$0.interpolate_at_center()"
                 : "$0.interpolate_at_offset(float2(($1 + 8) & 15) / 16.0)";
    case TargetSampleCount: return "get_num_samples()";
    case TargetSamplePosition: return "get_sample_position(uint($0)) - 0.5";
    case IsHelperLane: return "simd_is_helper_thread()";
    default: return "";
  }
}

llvm::StringRef wavePattern(const Expr& use, const ir::Type* type) {
  switch (use.intrinsic) {
    case WaveIsFirstLane: return "simd_is_first()";
    case WaveAnyTrue: return "simd_any($0)";
    case WaveAllTrue: return "simd_all($0)";
    case WaveBallot: return "waveBallot($*)";
    case WaveCountBits: return "simd_sum(uint($0))";
    case WavePrefixCountBits: return "simd_prefix_exclusive_sum(uint($0))";
    case QuadAny: return "quad_any($0)";
    case QuadAll: return "quad_all($0)";
    default: break;
  }
  if (type->scalar == ScalarKind::Bool || ir::bitWidth(type->scalar) == 64) return "";
  switch (use.intrinsic) {
    case WaveReadLaneAt: return "simd_shuffle($0, ushort($1))";
    case WaveReadLaneFirst: return "simd_broadcast_first($0)";
    case WaveSum: return "simd_sum($0)";
    case WaveProduct: return "simd_product($0)";
    case WaveMin: return "simd_min($0)";
    case WaveMax: return "simd_max($0)";
    case WaveBitAnd: return "simd_and($0)";
    case WaveBitOr: return "simd_or($0)";
    case WaveBitXor: return "simd_xor($0)";
    case WavePrefixSum: return "simd_prefix_exclusive_sum($0)";
    case WavePrefixProduct: return "simd_prefix_exclusive_product($0)";
    case QuadReadLaneAt: return "quad_shuffle($0, ushort($1))";
    case QuadReadAcrossX: return "quad_shuffle_xor($0, 1)";
    case QuadReadAcrossY: return "quad_shuffle_xor($0, 2)";
    case QuadReadAcrossDiagonal: return "quad_shuffle_xor($0, 3)";
    default: return "";
  }
}

llvm::StringRef queryPattern(const Expr& use) {
  switch (use.intrinsic) {
    case QueryTrace: return "$0.reset(raytracing::ray($4, $6, $5, $7), $1, $3, toRayParams($2))";
    case QueryProceed: return "$0.next()";
    case QueryAbort: return "$0.abort()";
    case QueryCommitTriangle: return "$0.commit_triangle_intersection()";
    case QueryCommitProcedural: return "$0.commit_bounding_box_intersection($1)";
    case QueryNonOpaque: return "$0.is_candidate_non_opaque_bounding_box()";
    case QueryRayTMin: return "$0.get_ray_min_distance()";
    case QueryWorldRayOrigin: return "$0.get_world_space_ray_origin()";
    case QueryWorldRayDirection: return "$0.get_world_space_ray_direction()";
    // Direct3D's candidate types have no "none".
    case QueryHitType:
      return isNonZero(use.operand(1)) ? "uint($0.get_#_intersection_type())"
                                       : "uint($0.get_#_intersection_type()) - 1u";
    case QueryRayT: return isNonZero(use.operand(1)) ? "$0.get_#_distance()" : "$0.get_#_triangle_distance()";
    case QueryInstanceIndex: return "$0.get_#_instance_id()";
    case QueryInstanceId: return "$0.get_#_user_instance_id()";
    case QueryGeometryIndex: return "$0.get_#_geometry_id()";
    case QueryPrimitiveIndex: return "$0.get_#_primitive_id()";
    case QueryObjectRayOrigin: return "$0.get_#_ray_origin()";
    case QueryObjectRayDirection: return "$0.get_#_ray_direction()";
    case QueryObjectToWorld: return "$0.get_#_object_to_world_transform()";
    case QueryWorldToObject: return "$0.get_#_world_to_object_transform()";
    case QueryBarycentrics: return "$0.get_#_triangle_barycentric_coord()";
    case QueryFrontFace: return "$0.is_#_triangle_front_facing()";
    default: return "";
  }
}

/// Only fragment functions have derivatives, so the others take differences within the quad.
llvm::StringRef quadDerivativeBody(const Expr& use) {
  switch (use.intrinsic) {
    case Ddx:
    case DdxCoarse: return "return QuadReadLaneAt(a, 1) - QuadReadLaneAt(a, 0);";
    case Ddy:
    case DdyCoarse: return "return QuadReadLaneAt(a, 2) - QuadReadLaneAt(a, 0);";
    case DdxFine:
      return "T across = QuadReadAcrossX(a); return (WaveGetLaneIndex() & 1) != 0 ? a - across : across - a;";
    case DdyFine:
      return "T across = QuadReadAcrossY(a); return (WaveGetLaneIndex() & 2) != 0 ? a - across : across - a;";
    case Fwidth: return "return abs(ddx(a)) + abs(ddy(a));";
    default: return "";
  }
}

/// Only the `precise` functions are sure to pass over a NaN, and they take no halves.
llvm::StringRef widenedBody(const Expr& use) {
  switch (use.intrinsic) {
    case Min: return "return (T)min((F)a, (F)b);";
    case Max: return "return (T)max((F)a, (F)b);";
    case Clamp: return "return (T)min(max((F)a, (F)b), (F)c);";
    case Saturate: return "return (T)saturate((F)a);";
    default: return "";
  }
}

/// Combines the active lanes one at a time. `step` takes the `next` lane's value into the `total`.
std::string laneLoopBody(llvm::StringRef start, const llvm::Twine& step) {
  return ("T total = " + start + R"(;
    uint2 active = WaveActiveBallot(true).xy;
    for (uint lane = 0; lane < WaveGetLaneCount(); ++lane) {
      if ((active[lane / 32] >> lane % 32 & 1) == 0) continue;
      T next = WaveReadLaneAt(a, lane);)" +
          step + "} return total;")
      .str();
}

/// Metal moves neither bools nor 64-bit integers between lanes.
std::string laneBody(const Expr& use, const ir::Type* type) {
  switch (use.intrinsic) {
    case WaveSum: return laneLoopBody("0", "total = total + next;");
    case WaveProduct: return laneLoopBody("1", "total = total * next;");
    case WaveMin: return laneLoopBody("a", "total = min(total, next);");
    case WaveMax: return laneLoopBody("a", "total = max(total, next);");
    case WavePrefixSum: return laneLoopBody("0", "if (lane < WaveGetLaneIndex()) total = total + next;");
    case WavePrefixProduct: return laneLoopBody("1", "if (lane < WaveGetLaneIndex()) total = total * next;");
    default: break;
  }
  // The rest move or combine bits, each on its own.
  const std::string name = ir::infoOf(use.intrinsic).name;
  const auto call = [&](const char* value) { return name + "(" + value + (use.operands.size() > 1 ? ", b)" : ")"); };
  if (type->scalar == ScalarKind::Bool) return "return " + call("(U)a") + " != 0;";
  return "return (T)" + call("(U)(a >> 32)") + " << 32 | (T)" + call("(U)a") + ";";
}

}  // namespace

llvm::StringRef patternOf(const Expr& use) {
  const ir::Type* type = use.operands.empty() ? use.type : use.operand(0)->type;
  if (use.is(ir::Family::Math)) return mathPattern(use, type);
  if (use.is(ir::Family::Geometric)) return geometricPattern(use, type);
  if (use.is(ir::Family::Bits)) return bitPattern(use, type);
  if (use.is(ir::Family::Derivative | ir::Family::Interpolant | ir::Family::PixelState)) return fragmentPattern(use);
  if (use.is(ir::kLaneFamilies)) return wavePattern(use, type);
  if (use.is(ir::Family::RayQuery)) return queryPattern(use);
  switch (use.intrinsic) {
    case TextureLevels: return "$0.get_num_mip_levels()";
    case TextureSamples: return "$0.get_num_samples()";
    case BufferLength: return "$0.length()";
    case FullyMapped: return "$0 != 0u";
    case PointerCast: return "$0";
    case Printf: return "os_log_default.log($*)";
    default: return "";
  }
}

std::string withPreciseFunctions(llvm::StringRef pattern, const Expr& use, const Program& program) {
  static constexpr llvm::StringLiteral kLosingNan[] = {"clamp", "max", "min", "saturate"};
  static constexpr llvm::StringLiteral kOthers[] = {"acos",  "asin", "atan",   "cos",  "cosh", "distance",  "exp",
                                                    "exp2",  "fmod", "length", "log",  "log2", "normalize", "pow",
                                                    "rsqrt", "sin",  "sinh",   "sqrt", "tan"};
  const bool isPrecise = program.isPrecise(use), isFloat = use.type->isNumeric() && ir::isFloat(use.type->scalar);
  if (isPrecise && isFloat && use.is(Mul)) return "preciseMul($*)";
  if (isPrecise && isFloat && use.is(Dot)) return "preciseDot($*)";
  if (isPrecise && isFloat && use.is(Cross)) return "preciseCross($*)";
  const bool keepsNan = isPrecise || !program.context.options.language.finiteMath;
  if (!isFloat || use.type->scalar != ScalarKind::Float || !keepsNan) return pattern.str();
  std::string result;
  for (const llvm::StringRef name : llvm::split(pattern, '(')) {
    if (name.begin() != pattern.begin()) result += '(';
    if (llvm::is_contained(kLosingNan, name) || (isPrecise && llvm::is_contained(kOthers, name))) result += "precise::";
    result += name;
  }
  return result;
}

std::string bodyOf(const Expr& use, const Program& program) {
  if (program.entry.stage != Stage::Pixel && use.is(ir::Family::Derivative)) return quadDerivativeBody(use).str();
  if (use.is(ir::Family::Math) && use.type->scalar == ScalarKind::Half && !program.context.options.language.finiteMath)
    if (const llvm::StringRef body = widenedBody(use); !body.empty()) return body.str();
  if (use.is(SamplePosition)) return lower::standardBody(use);
  constexpr ir::Family kOnValues = ir::Family::Math | ir::Family::Geometric | ir::Family::Division | ir::Family::Bits |
                                   ir::Family::Packed | ir::Family::PixelState | ir::kLaneFamilies;
  if (!use.is(kOnValues) || !patternOf(use).empty() || use.operands.empty()) return "";
  const ir::Type* type = use.operand(0)->type;
  if (use.is(ir::Family::WaveValue | ir::Family::Quad)) return laneBody(use, type);
  if (use.is(Tanh)) return "return (T)tanh((F)a);";
  if (use.is(Atan2)) return "return (T)atan2((F)a, (F)b);";
  if (use.is(FirstBitHigh) && type->scalar == ScalarKind::Int) return "return firstbithigh((U)(a ^ (a >> 31)));";
  if (use.is(FirstBitLow) && ir::bitWidth(type->scalar) == 32) return "return firstbithigh((U)a & (0u - (U)a));";
  return lower::standardBody(use);
}

}  // namespace hlsl2x::msl
