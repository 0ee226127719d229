// Random typed expressions, evaluated on the host by Direct3D's rules and on each device.
#include <bit>
#include <cmath>
#include <cstdlib>
#include <optional>

#include <gtest/gtest.h>

#include "tests/execution/property.h"
#include "tests/execution/random.h"

namespace hlsl2x::execution {
namespace {

enum class Kind { Bool, Int, UInt, Float };
constexpr const char* kKindNames[] = {"bool", "int", "uint", "float"};

/// A double holds every value of every kind exactly.
struct Term {
  std::string text;
  std::vector<double> values;
};

/// Gives none where the result is undefined, or may round differently on a GPU.
using Outcome = std::optional<double>;

int64_t whole(double value) { return static_cast<int64_t>(value); }
uint32_t bitsOf(double integer) { return static_cast<uint32_t>(whole(integer)); }
double wrap(uint32_t bits, Kind kind) { return kind == Kind::Int ? double(static_cast<int32_t>(bits)) : double(bits); }

/// Floats stay small multiples of 1/16, on which every operation used here is exact.
Outcome ifExact(double value) {
  return std::fabs(value) < 1024 && value * 16 == std::floor(value * 16) ? Outcome(value) : std::nullopt;
}

Outcome convert(double value, Kind from, Kind to) {
  if (to == Kind::Bool) return value != 0;
  if (to == Kind::Float) return ifExact(value);
  if (from == Kind::Float && to == Kind::UInt && value < 0) return std::nullopt;
  return wrap(bitsOf(value), to);
}

/// In `form`, `@a` and `@b` stand for the operands.
struct Operation {
  const char* form;
  Outcome (*apply)(double a, double b, Kind kind);
};

const Operation kIntegerOperations[] = {
    {"(@a + @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) + bitsOf(b), k); }},
    {"(@a - @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) - bitsOf(b), k); }},
    {"(@a * @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) * bitsOf(b), k); }},
    {"(@a / @b)", [](double a, double b,
                     Kind) { return b == 0 || b == -1 ? Outcome() : double(std::div(whole(a), whole(b)).quot); }},
    {"(@a % @b)", [](double a, double b, Kind) { return b == 0 || b == -1 ? Outcome() : double(whole(a) % whole(b)); }},
    {"(@a << @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) << (bitsOf(b) & 31), k); }},
    {"(@a >> @b)", [](double a, double b, Kind) -> Outcome { return double(whole(a) >> (bitsOf(b) & 31)); }},
    {"(@a & @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) & bitsOf(b), k); }},
    {"(@a | @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) | bitsOf(b), k); }},
    {"(@a ^ @b)", [](double a, double b, Kind k) -> Outcome { return wrap(bitsOf(a) ^ bitsOf(b), k); }},
    {"(~@a)", [](double a, double, Kind k) -> Outcome { return wrap(~bitsOf(a), k); }},
    {"(-@a)", [](double a, double, Kind k) -> Outcome { return wrap(0 - bitsOf(a), k); }},
    {"min(@a, @b)", [](double a, double b, Kind) -> Outcome { return std::min(a, b); }},
    {"max(@a, @b)", [](double a, double b, Kind) -> Outcome { return std::max(a, b); }},
};

const Operation kFloatOperations[] = {
    {"(@a + @b)", [](double a, double b, Kind) { return ifExact(a + b); }},
    {"(@a - @b)", [](double a, double b, Kind) { return ifExact(a - b); }},
    {"(@a * @b)", [](double a, double b, Kind) { return ifExact(a * b); }},
    {"(@a / 4)", [](double a, double, Kind) { return ifExact(a / 4); }},
    {"(@a % 2)", [](double a, double, Kind) { return ifExact(std::fmod(a, 2)); }},
    {"fmod(@a, -4)", [](double a, double, Kind) { return ifExact(std::fmod(a, -4)); }},
    {"(-@a)", [](double a, double, Kind) { return ifExact(-a); }},
    {"abs(@a)", [](double a, double, Kind) { return ifExact(std::fabs(a)); }},
    {"floor(@a)", [](double a, double, Kind) { return ifExact(std::floor(a)); }},
    {"round(@a)", [](double a, double, Kind) { return ifExact(std::nearbyint(a)); }},
    {"frac(@a)", [](double a, double, Kind) { return ifExact(a - std::floor(a)); }},
    {"saturate(@a)", [](double a, double, Kind) { return ifExact(std::clamp(a, 0.0, 1.0)); }},
    {"step(@a, @b)", [](double a, double b, Kind) -> Outcome { return b >= a; }},
    {"max(@a, @b)", [](double a, double b, Kind) -> Outcome { return std::max(a, b); }},
};

const Operation kLogic[] = {
    {"and(@a, @b)", [](double a, double b, Kind) -> Outcome { return a != 0 && b != 0; }},
    {"or(@a, @b)", [](double a, double b, Kind) -> Outcome { return a != 0 || b != 0; }},
    {"(!@a)", [](double a, double, Kind) -> Outcome { return a == 0; }},
};

const Operation kComparisons[] = {
    {"(@a < @b)", [](double a, double b, Kind) -> Outcome { return a < b; }},
    {"(@a >= @b)", [](double a, double b, Kind) -> Outcome { return a >= b; }},
    {"(@a == @b)", [](double a, double b, Kind) -> Outcome { return a == b; }},
    {"(@a != @b)", [](double a, double b, Kind) -> Outcome { return a != b; }},
};

class ExpressionCase {
 public:
  explicit ExpressionCase(unsigned seed) : random_(seed) {}

  Case build() {
    constexpr unsigned kExpressions = 40, kDepth = 4;
    Expectation expected{.name = "result"};
    std::string body;
    for (unsigned i = 0; i < kExpressions; ++i) {
      const Kind kind = anyKind();
      const unsigned size = random_.between(1, 4);
      const Term term = make(kind, size, kDepth);
      const std::string name = "value" + std::to_string(i);
      body += "  " + typeName(kind, size) + " " + name + " = " + term.text + ";\n";
      // Floats are compared as integers, since the sign of a zero is not defined.
      for (unsigned component = 0; component < size; ++component) {
        body += "  result[" + std::to_string(expected.values.size()) + "] = " + name + "." + "xyzw"[component] +
                (kind == Kind::Float ? " * 16;\n" : ";\n");
        expected.values.push_back({.bits = bitsOf(term.values[component] * (kind == Kind::Float ? 16 : 1))});
      }
    }
    Case result{
        .source = "ByteAddressBuffer inputs;\nRWStructuredBuffer<int> result;\n[numthreads(1, 1, 1)] void main() {\n" +
                  body + "}\n"};
    result.job.resources = {{.name = "inputs", .bytes = inputs_},
                            {.name = "result", .bytes = Bytes(4 * expected.values.size())}};
    result.expectations = {expected};
    return result;
  }

 private:
  Kind anyKind() { return static_cast<Kind>(random_.below(4)); }

  static std::string typeName(Kind kind, unsigned size) {
    return kKindNames[static_cast<int>(kind)] + (size == 1 ? "" : std::to_string(size));
  }

  double anyValue(Kind kind) {
    if (kind == Kind::Bool) return random_.below(2);
    if (kind == Kind::Float) return (static_cast<int>(random_.below(81)) - 40) / 4.0;
    return wrap(random_.oneIn(4) ? random_.bits() : random_.below(70) - (kind == Kind::Int ? 30 : 0), kind);
  }

  /// Literals exercise constant folding, and loads the device.
  Term makeLeaf(Kind kind, unsigned size) {
    Term term;
    for (unsigned i = 0; i < size; ++i) term.values.push_back(anyValue(kind));
    if (random_.oneIn(3)) {
      for (const double value : term.values)
        term.text += (term.text.empty() ? "" : ", ") +
                     (kind == Kind::Float ? std::to_string(value) : std::to_string(whole(value)));
      term.text = typeName(kind, size) + "(" + term.text + ")";
      return term;
    }
    term.text = "inputs.Load<" + typeName(kind, size) + ">(" + std::to_string(inputs_.size()) + ")";
    for (const double value : term.values) {
      const uint32_t bits = kind == Kind::Float ? std::bit_cast<uint32_t>(static_cast<float>(value)) : bitsOf(value);
      for (unsigned byte = 0; byte < 4; ++byte) inputs_.push_back(static_cast<uint8_t>(bits >> (8 * byte)));
    }
    return term;
  }

  template <size_t N>
  std::optional<Term> apply(const Operation (&choices)[N], Kind kind, unsigned size, unsigned depth) {
    const Operation& operation = choices[random_.below(N)];
    const Term a = make(kind, size, depth);
    const Term b = make(kind, random_.oneIn(4) ? 1 : size, depth);
    Term term{operation.form};
    if (const size_t at = term.text.find("@b"); at != std::string::npos) term.text.replace(at, 2, b.text);
    term.text.replace(term.text.find("@a"), 2, a.text);
    for (unsigned i = 0; i < size; ++i) {
      const Outcome value = operation.apply(a.values[i], b.values[i % b.values.size()], kind);
      if (!value) return std::nullopt;
      term.values.push_back(*value);
    }
    return term;
  }

  std::optional<Term> makeConversion(Kind kind, unsigned size, unsigned depth) {
    const Kind from = anyKind();
    const Term operand = make(from, random_.between(size, 4), depth);
    Term term{"((" + typeName(kind, size) + ")" + operand.text + ")"};
    for (unsigned i = 0; i < size; ++i) {
      const Outcome value = convert(operand.values[i], from, kind);
      if (!value) return std::nullopt;
      term.values.push_back(*value);
    }
    return term;
  }

  Term makeSwizzle(Kind kind, unsigned size, unsigned depth) {
    const Term operand = make(kind, random_.between(1, 4), depth);
    Term term{operand.text + "."};
    for (unsigned i = 0; i < size; ++i) {
      const unsigned component = random_.below(operand.values.size());
      term.text += "xyzw"[component];
      term.values.push_back(operand.values[component]);
    }
    return term;
  }

  Term makeChoice(Kind kind, unsigned size, unsigned depth) {
    const Term condition = make(Kind::Bool, random_.oneIn(2) ? 1 : size, depth);
    const Term a = make(kind, size, depth), b = make(kind, size, depth);
    Term term{condition.values.size() == 1 ? "(" + condition.text + " ? " + a.text + " : " + b.text + ")"
                                           : "select(" + condition.text + ", " + a.text + ", " + b.text + ")"};
    for (unsigned i = 0; i < size; ++i)
      term.values.push_back(condition.values[i % condition.values.size()] != 0 ? a.values[i] : b.values[i]);
    return term;
  }

  std::optional<Term> tryMake(Kind kind, unsigned size, unsigned depth) {
    switch (random_.below(8)) {
      case 0: return makeConversion(kind, size, depth);
      case 1: return makeSwizzle(kind, size, depth);
      case 2: return makeChoice(kind, size, depth);
      default:
        if (kind == Kind::Float) return apply(kFloatOperations, kind, size, depth);
        if (kind != Kind::Bool) return apply(kIntegerOperations, kind, size, depth);
        return random_.oneIn(2) ? apply(kLogic, kind, size, depth) : apply(kComparisons, anyKind(), size, depth);
    }
  }

  Term make(Kind kind, unsigned size, unsigned depth) {
    const std::optional<Term> term = depth == 0 || random_.oneIn(6) ? std::nullopt : tryMake(kind, size, depth - 1);
    return term ? *term : makeLeaf(kind, size);
  }

  Random random_;
  Bytes inputs_;
};

using RandomExpressions = PropertyTest;

TEST_P(RandomExpressions, MatchTheHost) { check(ExpressionCase(seed()).build()); }

INSTANTIATE_TEST_SUITE_P(, RandomExpressions, PropertyTest::runs(4), PropertyTest::nameOf);

}  // namespace
}  // namespace hlsl2x::execution
