// Intrinsics in terms of more basic ones, for the targets that lack them.
#include "lower/expressions/expand_intrinsics.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// `a` with other components.
std::string shaped(const Expr& use, ScalarKind kind) { return describe(withScalar(use.operand(0)->type, kind)); }

/// The 16- and 64-bit forms, from the 32-bit ones.
std::string bitCounting(const Expr& use) {
  const ScalarKind kind = use.operand(0)->type->scalar;
  const unsigned width = bitWidth(kind);
  if (width == 32) return {};
  const std::string unsignedType = shaped(use, integerKind(width, false));
  // For a negative number, firstbithigh finds the highest zero.
  const std::string bits = use.is(Intrinsic::FirstBitHigh) && isSigned(kind) ? "select(a < 0, ~a, a)" : "a";
  const std::string start = unsignedType + " bits = " + unsignedType + "(" + bits + "); U low = U(bits);";
  if (width == 16) {
    if (use.is(Intrinsic::ReverseBits)) return start + "return T(reversebits(low) >> 16);";
    return start + "return " + infoOf(use.intrinsic).name + "(low);";
  }
  const std::string halves = start + "U high = U(bits >> 32);";
  if (use.is(Intrinsic::CountBits)) return halves + "return countbits(low) + countbits(high);";
  if (use.is(Intrinsic::FirstBitHigh))
    return halves + "return select(high != 0, firstbithigh(high) + 32, firstbithigh(low));";
  if (use.is(Intrinsic::FirstBitLow)) return halves + "return min(firstbitlow(low), firstbitlow(high) | 32);";
  return halves + "return T(" + unsignedType + "(reversebits(low)) << 32 | " + unsignedType + "(reversebits(high)));";
}

std::string isNormal(const Expr& use) {
  if (bitWidth(use.operand(0)->type->scalar) == 16)
    return "U exponent = U(asuint16(a)) & 0x7C00u; return and(exponent != 0, exponent != 0x7C00u);";
  return "U exponent = asuint(a) & 0x7F800000u; return and(exponent != 0, exponent != 0x7F800000u);";
}

std::string dotProduct(const Expr& use) {
  std::string body = "T products = a * b; return products.x";
  for (unsigned index = 1; index < use.operand(0)->type->columns; ++index)
    body += std::string(" + products.") + "xyzw"[index];
  return body + ";";
}

/// Expands along the first of the rows that are left.
std::string cofactorSum(unsigned row, const std::string& columns) {
  const auto element = [&](size_t at) { return "a[" + std::to_string(row) + "][" + columns[at] + "]"; };
  if (columns.size() == 1) return element(0);
  std::string sum;
  for (size_t at = 0; at < columns.size(); ++at)
    sum += (at == 0       ? "("
            : at % 2 == 0 ? " + "
                          : " - ") +
           element(at) + " * " + cofactorSum(row + 1, std::string(columns).erase(at, 1));
  return sum + ")";
}

/// Reads each active lane in turn, which needs nothing of how a target's lanes reconverge.
std::string multiPrefix(const char* identity, const char* assignment) {
  return std::string("T result = ") + identity + R"(;
      uint4 active = WaveActiveBallot(true);
      for (uint lane = 0; lane < WaveGetLaneCount(); ++lane) {
        uint bit = 1u << (lane % 32);
        if ((active[lane / 32] & bit) == 0) continue;
        T other = WaveReadLaneAt(a, lane);
        if (lane < WaveGetLaneIndex() && (b[lane / 32] & bit) != 0) result )" +
         assignment + R"( other;
      }
      return result;)";
}

std::string waveBody(const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::WaveMatch:
      return R"(uint4 result;
                for (;;) {
                  bool same = WaveIsFirstLane() | all(a == WaveReadLaneFirst(a));
                  result = WaveActiveBallot(same);
                  if (same) break;
                }
                return result;)";
    case Intrinsic::WaveMultiPrefixSum: return multiPrefix("0", "+=");
    case Intrinsic::WaveMultiPrefixProduct: return multiPrefix("1", "*=");
    case Intrinsic::WaveMultiPrefixBitAnd: return multiPrefix("~(T)0", "&=");
    case Intrinsic::WaveMultiPrefixBitOr: return multiPrefix("0", "|=");
    case Intrinsic::WaveMultiPrefixBitXor: return multiPrefix("0", "^=");
    case Intrinsic::WaveMultiPrefixCountBits: return "return WaveMultiPrefixSum(uint(a), b);";
    case Intrinsic::WaveAllEqual: return "B same = a == WaveReadLaneFirst(a); return WaveActiveBitAnd(U(same)) != 0;";
    case Intrinsic::WaveCountBits:
      return "uint4 counts = countbits(WaveActiveBallot(a)); return counts.x + counts.y + counts.z + counts.w;";
    case Intrinsic::WavePrefixCountBits: return "return WavePrefixSum(uint(a));";
    case Intrinsic::QuadAny:
      return "uint pair = uint(a) | QuadReadAcrossX(uint(a)); return (pair | QuadReadAcrossY(pair)) != 0;";
    case Intrinsic::QuadAll:
      return "uint pair = uint(a) & QuadReadAcrossX(uint(a)); return (pair & QuadReadAcrossY(pair)) != 0;";
    default: return {};
  }
}

std::string packingBody(const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::Unpack8:
      return isSigned(use.type->scalar) ? "return R(int4(a << uint4(24, 16, 8, 0)) >> 24);"
                                        : "return R((a >> uint4(0, 8, 16, 24)) & 0xFFu);";
    case Intrinsic::Pack8:
      return "uint4 bytes = (uint4(a) & 0xFFu) << uint4(0, 8, 16, 24); return bytes.x | bytes.y | bytes.z | bytes.w;";
    case Intrinsic::PackClampS8: return "return pack_s8(clamp(int4(a), -128, 127));";
    case Intrinsic::PackClampU8: return "return pack_u8(clamp(int4(a), 0, 255));";
    case Intrinsic::Dot4AddU8: return "return c + dot(unpack_u8u32(a), unpack_u8u32(b));";
    case Intrinsic::Dot4AddI8: return "return c + dot(unpack_s8s32(a), unpack_s8s32(b));";
    case Intrinsic::Dot2Add: return "return c + dot(float2(a), float2(b));";
    case Intrinsic::AddUint64:
      if (use.type->columns == 4) return "return uint4(AddUint64(a.xy, b.xy), AddUint64(a.zw, b.zw));";
      return "uint low = a.x + b.x; return uint2(low, a.y + b.y + uint(low < a.x));";
    case Intrinsic::Msad4:
      return R"(int4 reference = int4(unpack_u8u32(a));
                uint4 sums = c;
                for (uint shift = 0; shift < 4; ++shift) {
                  uint window = shift == 0 ? b.x : b.x >> (8 * shift) | b.y << (32 - 8 * shift);
                  int4 differences = abs(reference - int4(unpack_u8u32(window))) * int4(reference != 0);
                  sums[shift] += uint(differences.x + differences.y + differences.z + differences.w);
                }
                return sums;)";
    default: return {};
  }
}

}  // namespace

std::string standardBody(const Expr& use) {
  switch (use.intrinsic) {
    // `trunc` has no double overload in HLSL.
    case Intrinsic::Fmod:
      return use.type->scalar == ScalarKind::Double ? "return a - b * T(" + shaped(use, ScalarKind::Int64) + "(a / b));"
                                                    : "return a - b * trunc(a / b);";
    case Intrinsic::Atan2:
      return R"(T angle = atan(a / b);
                angle += select(b < 0, select(a < 0, S(-3.14159265358979), S(3.14159265358979)), S(0));
                return select(b == 0, select(a < 0, S(-1.5707963267949), S(1.5707963267949)), angle);)";
    case Intrinsic::Cosh: return "return (exp(a) + exp(-a)) * 0.5;";
    case Intrinsic::Sinh: return "return (exp(a) - exp(-a)) * 0.5;";
    case Intrinsic::Degrees: return "return a * 57.29577951308232;";
    case Intrinsic::Radians: return "return a * 0.017453292519943295;";
    case Intrinsic::Fwidth: return "return abs(ddx(a)) + abs(ddy(a));";
    case Intrinsic::Sign: return "return I(a > 0) - I(a < 0);";
    case Intrinsic::IsFinite: return "return !or(isinf(a), isnan(a));";
    case Intrinsic::IsNormal: return isNormal(use);
    case Intrinsic::Dot: return dotProduct(use);
    case Intrinsic::Length: return use.operand(0)->type->isScalar() ? "return abs(a);" : "return sqrt(dot(a, a));";
    case Intrinsic::Distance: return "return length(a - b);";
    case Intrinsic::Normalize: return "return a * rsqrt(dot(a, a));";
    case Intrinsic::FaceForward: return "return dot(b, c) < 0 ? a : -a;";
    case Intrinsic::Reflect: return "return a - 2 * dot(a, b) * b;";
    case Intrinsic::Refract:
      return R"(S cosine = dot(a, b);
                S squared = 1 - c * c * (1 - cosine * cosine);
                return squared < 0 ? (T)0 : c * a - (c * cosine + sqrt(squared)) * b;)";
    case Intrinsic::Determinant:
      return "return " + cofactorSum(0, std::string("0123", use.operand(0)->type->rows)) + ";";
    // Here `a` is the texture's sample count. These are Direct3D's standard patterns for 2, 4, 8 and 16 samples.
    case Intrinsic::SamplePosition:
      return R"(const int2 sixteenths[30] = {4, 4, -4, -4,
                    -2, -6, 6, -2, -6, 2, 2, 6,
                    1, -3, -1, 3, 5, 1, -3, -5, -5, 5, -7, -1, 3, 7, 7, -7,
                    1, 1, -1, -3, -3, 2, 4, -1, -5, -2, 2, 5, 5, 3, 3, -5,
                    -2, 6, 0, -7, -4, -6, -6, 4, -8, 0, 7, -4, 6, 7, -7, -8};
                bool standard = a == 2 || a == 4 || a == 8 || a == 16;
                return standard && uint(b) < a ? sixteenths[a - 2 + b] / 16.0 : 0.0;)";
    case Intrinsic::CountBits:
    case Intrinsic::FirstBitHigh:
    case Intrinsic::FirstBitLow:
    case Intrinsic::ReverseBits: return bitCounting(use);
    default: break;
  }
  const auto packing = packingBody(use);
  return packing.empty() ? waveBody(use) : packing;
}

}  // namespace hlsl2x::lower
