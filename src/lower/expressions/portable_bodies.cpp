#include "lower/expressions/portable_bodies.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

/// The arithmetic of the Process*TessFactors family, which depends on the hull shader's partitioning.
class TessFactors {
 public:
  explicit TessFactors(const Module& module) {
    for (const EntryPoint* entry : module.entryPoints)
      if (entry->stage == Stage::Hull) partitioning_ = entry->partitioning;
  }

  std::string isoline() const { return "c = " + rounded(clamped("a")) + "; d = " + rounded(clamped("b")) + ";"; }

  std::string patch(const Expr& use) const {
    enum Reduction : uint8_t { Average, Largest, Least };
    using enum Intrinsic;
    const Reduction reduction = isOneOf(use.intrinsic, TessTriMax, TessQuadMax, TessQuad2DMax)   ? Largest
                                : isOneOf(use.intrinsic, TessTriMin, TessQuadMin, TessQuad2DMin) ? Least
                                                                                                 : Average;
    const bool triangle = isOneOf(use.intrinsic, TessTriAvg, TessTriMax, TessTriMin);
    const bool twoAxes = isOneOf(use.intrinsic, TessQuad2DAvg, TessQuad2DMax, TessQuad2DMin);
    const auto reduce = [&](Reduction how) -> std::string {
      if (how == Average)
        return triangle ? "dot(edges, 1.0 / 3)" : twoAxes ? "(edges.xz + edges.yw) * 0.5" : "dot(edges, 0.25)";
      const std::string pick = how == Largest ? "max" : "min";
      if (twoAxes) return pick + "(edges.xz, edges.yw)";
      return pick + "(" + pick + "(edges.x, edges.y), " + (triangle ? "edges.z" : pick + "(edges.z, edges.w)") + ")";
    };
    std::string body = "T edges = max(a, 1.0); c = " + rounded(clamped("a")) +
                       "; e = " + clamped(reduce(reduction) + " * saturate(b)") + ";";
    if (partitioning_ == Partitioning::FractionalOdd) {
      // Below 3, an odd partitioning has no inside to scale.
      body += "e = select(e < 3.0, min(" + reduce(reduction == Largest ? Largest : Average) + ", 3.0), e);";
      if (twoAxes) body += "e = select(e < 3.0, min(max(e.x, e.y), 3.0), e);";
    }
    return body + "d = " + rounded("e") + ";";
  }

 private:
  std::string clamped(const std::string& factor) const {
    const char* range = partitioning_ == Partitioning::FractionalOdd    ? "1.0, 63.0"
                        : partitioning_ == Partitioning::FractionalEven ? "2.0, 64.0"
                                                                        : "1.0, 64.0";
    return "clamp(" + factor + ", " + range + ")";
  }

  std::string rounded(const std::string& factor) const {
    if (partitioning_ == Partitioning::Integer) return "ceil(" + factor + ")";
    // Any bit of the mantissa carries into the exponent.
    if (partitioning_ == Partitioning::Pow2) return "asfloat((asuint(" + factor + ") + 0x007FFFFFu) & 0x7F800000u)";
    return factor;
  }

  Partitioning partitioning_ = Partitioning::Integer;
};

}  // namespace

std::string portableBody(const Expr& use, const Module& module) {
  if (use.is(Intrinsic::TessIsoline)) return TessFactors(module).isoline();
  if (use.is(Family::TessFactor) && !use.is(Intrinsic::TessIsoline)) return TessFactors(module).patch(use);
  switch (use.intrinsic) {
    // Direct3D sets every bit where the divisor is zero.
    case Intrinsic::UnsignedDivide: return "return select(b == 0, (T)-1, a / max(b, (T)1));";
    case Intrinsic::UnsignedRemainder: return "return select(b == 0, (T)-1, a % max(b, (T)1));";
    case Intrinsic::Dst: return "return T(1, a.y * b.y, a.z, b.w);";
    case Intrinsic::Lit: return "return R(1, max(a, 0), a < 0 || b < 0 ? 0 : pow(b, c), 1);";
    case Intrinsic::ColorToUbyte4: return "return int4(a.zyxw * 255.001953);";
    // Direct3D's mantissa has no sign.
    case Intrinsic::Frexp:
      return R"(U bits = asuint(F(a));
                b = T(select(a != 0, I((bits >> 23) & 0xFFu) - 126, 0));
                return T(select(a != 0, asfloat((bits & 0x007FFFFFu) | 0x3F000000u), 0.0));)";
    default: return {};
  }
}

}  // namespace hlsl2x::lower
