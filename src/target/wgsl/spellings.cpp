#include "target/wgsl/spellings.h"

#include "ir/queries.h"
#include "lower/expressions/expand_intrinsics.h"
#include "support/one_of.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;
using enum Intrinsic;

/// Where WGSL's function has another name or form than HLSL's.
llvm::StringRef ownSpelling(const Expr& use) {
  switch (use.intrinsic) {
    case Frac: return "fract";
    case Rsqrt: return "inverseSqrt";
    case FaceForward: return "faceForward";
    case Fmod: return "$0 % $1";
    case Sign: return use.operand(0)->type == use.type ? "sign" : "$R(sign($0))";
    case Select: return "select($2, $1, $s0)";
    case Mul: return "$1 * $0";
    case Bitcast: return "bitcast<$R>($0)";
    case CountBits: return use.operand(0)->type == use.type ? "countOneBits" : "$R(countOneBits($0))";
    case FirstBitHigh: return use.operand(0)->type == use.type ? "firstLeadingBit" : "$R(firstLeadingBit($0))";
    case FirstBitLow: return use.operand(0)->type == use.type ? "firstTrailingBit" : "$R(firstTrailingBit($0))";
    case ReverseBits: return "reverseBits";
    case FullyMapped: return "$0 != 0u";
    case Ddx: return "dpdx";
    case DdxCoarse: return "dpdxCoarse";
    case DdxFine: return "dpdxFine";
    case Ddy: return "dpdy";
    case DdyCoarse: return "dpdyCoarse";
    case DdyFine: return "dpdyFine";
    case AtomicAdd: return "atomicAdd";
    case AtomicAnd: return "atomicAnd";
    case AtomicOr: return "atomicOr";
    case AtomicXor: return "atomicXor";
    case AtomicMin: return "atomicMin";
    case AtomicMax: return "atomicMax";
    case AtomicExchange: return "atomicExchange";
    case AtomicCompareExchange: return "atomicCompareExchangeWeak";
    case WaveIsFirstLane: return "subgroupElect";
    case WaveAnyTrue: return "subgroupAny";
    case WaveAllTrue: return "subgroupAll";
    case WaveBallot: return "subgroupBallot";
    case WaveReadLaneAt: return "subgroupShuffle";
    case WaveReadLaneFirst: return "subgroupBroadcastFirst";
    case WaveSum: return "subgroupAdd";
    case WaveProduct: return "subgroupMul";
    case WaveMin: return "subgroupMin";
    case WaveMax: return "subgroupMax";
    case WaveBitAnd: return "subgroupAnd";
    case WaveBitOr: return "subgroupOr";
    case WaveBitXor: return "subgroupXor";
    case WavePrefixSum: return "subgroupExclusiveAdd";
    case WavePrefixProduct: return "subgroupExclusiveMul";
    case QuadReadLaneAt: return "quadBroadcast";
    case QuadReadAcrossX: return "quadSwapX";
    case QuadReadAcrossY: return "quadSwapY";
    case QuadReadAcrossDiagonal: return "quadSwapDiagonal";
    case TextureSize: return use.type->isScalar() ? "textureNumLayers" : "textureDimensions";
    case TextureLevels: return "textureNumLevels";
    case TextureSamples: return "textureNumSamples";
    case BufferLength: return "arrayLength(&$0)";
    default: return "";
  }
}

/// A driver may assume that floats are finite, so these go by the bits.
const char* bitsBody(Intrinsic intrinsic) {
  switch (intrinsic) {
    case IsNan: return "return (asuint(F(a)) & 0x7FFFFFFFu) > 0x7F800000u;";
    case IsInf: return "return (asuint(F(a)) & 0x7FFFFFFFu) == 0x7F800000u;";
    case IsFinite: return "return (asuint(F(a)) & 0x7FFFFFFFu) < 0x7F800000u;";
    case F16ToF32:
      return R"(U magnitude = a & 0x7FFFu;
                U bits = (magnitude << 13) + select(magnitude >= 0x7C00u, 0x70000000u, 0x38000000u);
                bits = select(magnitude < 0x400u, asuint(F(magnitude) / 16777216.0), bits);
                return asfloat(bits | (a & 0x8000u) << 16);)";
    // Direct3D rounds towards zero, so no finite value becomes infinite.
    case F32ToF16:
      return R"(U magnitude = asuint(a) & 0x7FFFFFFFu;
                U bits = select(magnitude < 0x38800000u, U(abs(a) * 16777216.0), min((magnitude - 0x38000000u) >> 13, 0x7BFFu));
                bits = select(magnitude >= 0x7F800000u, select(magnitude > 0x7F800000u, 0x7E00u, 0x7C00u), bits);
                return bits | (asuint(a) >> 16 & 0x8000u);)";
    default: return "";
  }
}

/// For the operands that WGSL's own function does not take.
std::string bodyForOperands(const Expr& use) {
  const Type* type = use.operand(0)->type;
  const std::string name = infoOf(use.intrinsic).name;
  if (type->scalar == ScalarKind::Half && use.is(Family::Derivative)) return "return T(" + name + "(F(a)));";
  if (type->scalar == ScalarKind::Half && use.is(IsNormal)) return "return and(isfinite(a), abs(F(a)) >= 1.0 / 16384);";
  if (type->isNumeric() && type->scalar == ScalarKind::Bool && !use.is(QuadAny) && !use.is(QuadAll) &&
      use.is(Family::WaveValue | Family::Quad))
    return "return " + name + (use.operands.size() == 1 ? "(U(a)) != 0;" : "(U(a), b) != 0;");
  if (use.is(QuadReadLaneAt) && literalValue(use.operand(1)).value_or(Scalar{4}).bits >= 4)
    return "return WaveReadLaneAt(a, (WaveGetLaneIndex() & ~3u) | (b & 3u));";
  const bool needsVector = isOneOf(use.intrinsic, Normalize, FaceForward, Reflect, Refract);
  if ((needsVector && type->isScalar()) || (use.is(Sign) && type->scalar == ScalarKind::UInt))
    return lower::standardBody(use);
  return "";
}

}  // namespace

llvm::StringRef spellingOf(const Expr& use) {
  const bool isAsInHlsl =
      isOneOf(use.intrinsic, Abs, Acos, Asin, Atan, Atan2, Ceil, Clamp, Cos, Cosh, Degrees, Exp, Exp2, Floor, Log, Log2,
              Max, Min, Pow, Radians, Round, Saturate, Sin, Sinh, Sqrt, Step, Tan, Tanh, Trunc, All, Any, Cross,
              Distance, Dot, Length, Normalize, Reflect, Refract, Determinant, Transpose, Fwidth);
  return isAsInHlsl ? infoOf(use.intrinsic).name : ownSpelling(use);
}

std::string bodyOf(const Expr& use, const Program& program) {
  // The printer or a later pass sees to these.
  if (use.is(kTextureFamilies) || isOneOf(use.intrinsic, Mad, Barrier, WaveLaneIndex, WaveLaneCount, IsHelperLane))
    return "";
  std::string body = use.operands.empty() ? "" : bodyForOperands(use);
  if (!body.empty() || !spellingOf(use).empty()) return body;
  body = bitsBody(use.intrinsic);
  if (body.empty()) body = lower::standardBody(use);
  if (body.empty()) program.refuse(use.range, "'" + llvm::Twine(infoOf(use.intrinsic).name) + "'");
  return body;
}

llvm::StringRef dimensionOf(const Object& texture) {
  return texture.dimension == Dimension::Cube ? "cube" : texture.dimension == Dimension::Texture3D ? "3d" : "2d";
}

}  // namespace hlsl2x::wgsl
