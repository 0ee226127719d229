// Random branches, loops and stores, run on the host and on each device. They repeat their expressions and reach one
// element by several indices, which is what an optimiser can get wrong.
//
// With more seeds, dxil-spirv fails to structure about one shader in twenty, or does it wrongly. It refuses DXC's code
// for most of those too.
#include <array>
#include <cstring>
#include <functional>

#include <gtest/gtest.h>

#include "tests/execution/property.h"
#include "tests/execution/random.h"

namespace hlsl2x::execution {
namespace {

constexpr unsigned kLength = 4, kMostDepth = 3;
constexpr std::array kArrayNames = {"kept", "tile", "result", "inputs"};
constexpr unsigned kInputs = 3;
using Elements = std::array<uint32_t, kLength>;

struct State {
  std::array<uint32_t, 3> scalars = {};
  std::array<uint32_t, kMostDepth> counters = {};
  std::array<Elements, kArrayNames.size()> arrays = {};
  bool flag = false;
};

/// Source text, and what it does.
template <typename Outcome>
struct Code {
  std::string text;
  std::function<Outcome(State&)> run;
};

enum class Flow { Next, Break, Continue, Return };
using Number = Code<uint32_t>;
using Condition = Code<bool>;
using Cell = Code<uint32_t&>;
using Step = Code<Flow>;

struct Nesting {
  unsigned depth = 0;
  bool inLoop = false;
};

class StatementCase {
 public:
  explicit StatementCase(unsigned seed) : random_(seed) {}

  Case build() {
    constexpr unsigned kParts = 8;
    State state;
    for (uint32_t& input : state.arrays[kInputs]) input = random_.below(9);
    std::string parts, calls;
    std::vector<uint32_t> sums;
    for (unsigned part = 0; part < kParts; ++part) {
      const std::string name = "part" + std::to_string(part);
      const Step body = block({}, 6);
      parts += "void " + name + "(inout uint a, inout uint b, inout uint c, inout bool flag, inout uint kept[4]) {\n" +
               "uint i0 = 0, i1 = 0, i2 = 0;\n" + body.text + "}\n";
      calls += name + "(a, b, c, flag, kept);\nresult[" + std::to_string(kLength + part) +
               "] = a + 3 * b + 5 * c + (flag ? 7 : 0) + SUM(kept) * 11 + SUM(tile) * 13 + SUM(result) * 17;\n";
      state.counters = {};
      body.run(state);
      sums.push_back(sumOf(state));
    }
    Case result{.source = kDeclarations + parts + kStartOfMain + calls + "}\n"};
    Expectation expected{.name = "result"};
    for (const uint32_t word : state.arrays[2]) expected.values.push_back({.bits = word});
    for (const uint32_t word : sums) expected.values.push_back({.bits = word});
    Bytes inputs(sizeof(Elements));
    std::memcpy(inputs.data(), state.arrays[kInputs].data(), inputs.size());
    result.job.resources = {{.name = "inputs", .bytes = inputs},
                            {.name = "result", .bytes = Bytes(4 * expected.values.size())}};
    result.expectations = {expected};
    return result;
  }

 private:
  static constexpr const char* kDeclarations = R"(
    #define SUM(array) (array[0] + 19 * array[1] + 361 * array[2] + 6859 * array[3])
    StructuredBuffer<uint> inputs;
    RWStructuredBuffer<uint> result;
    groupshared uint tile[4];
  )";
  // Its last line gives zeros, and keeps `inputs` in use.
  static constexpr const char* kStartOfMain = R"(
    [numthreads(1, 1, 1)] void main() {
    uint a = 0, b = 0, c = 0, kept[4] = {0, 0, 0, 0};
    bool flag = false;
    for (uint i = 0; i < 4; ++i) tile[i] = inputs[i] / 9;
  )";

  static uint32_t sumOf(const State& state) {
    const auto sum = [&](unsigned array) {
      const Elements& words = state.arrays[array];
      return words[0] + 19 * words[1] + 361 * words[2] + 6859 * words[3];
    };
    const auto [a, b, c] = state.scalars;
    return a + 3 * b + 5 * c + (state.flag ? 7 : 0) + sum(0) * 11 + sum(1) * 13 + sum(2) * 17;
  }

  /// One of the latest few, or else a new one.
  template <typename Outcome>
  Code<Outcome> recentOr(std::vector<Code<Outcome>>& recent, const std::function<Code<Outcome>()>& make) {
    if (recent.size() >= 4 && random_.oneIn(2)) return recent[recent.size() - 1 - random_.below(4)];
    return recent.emplace_back(make());
  }

  Cell element(unsigned array, unsigned depth) {
    // An array that has only constant indices leaves memory.
    const Number index = array == 0 && !indexesKept_ ? literal() : number(depth);
    return {kArrayNames[array] + ("[" + index.text + " % 4]"),
            [=](State& state) -> uint32_t& { return state.arrays[array][index.run(state) % kLength]; }};
  }

  Cell cell(unsigned depth) {
    if (random_.oneIn(2)) return element(random_.below(kInputs), depth);
    const unsigned scalar = random_.below(3);
    return {std::string(1, "abc"[scalar]), [=](State& state) -> uint32_t& { return state.scalars[scalar]; }};
  }

  Number literal() {
    const uint32_t value = random_.below(5);
    return {std::to_string(value) + "u", [=](State&) { return value; }};
  }

  Number arithmetic(unsigned depth) {
    const Number a = number(depth), b = number(depth);
    const char symbol = "+-*^"[random_.below(4)];
    return {"(" + a.text + " " + symbol + " " + b.text + ")", [=](State& state) {
              const uint32_t x = a.run(state), y = b.run(state);
              return symbol == '+' ? x + y : symbol == '-' ? x - y : symbol == '*' ? x * y : x ^ y;
            }};
  }

  Number choice(unsigned depth) {
    const Condition test = condition(depth);
    const Number a = number(depth), b = number(depth);
    return {"(" + test.text + " ? " + a.text + " : " + b.text + ")",
            [=](State& state) { return (test.run(state) ? a : b).run(state); }};
  }

  Number number(unsigned depth) {
    if (depth == 0) {
      if (random_.oneIn(2)) return literal();
      const unsigned level = random_.below(kMostDepth);
      return {"i" + std::to_string(level), [=](State& state) { return state.counters[level]; }};
    }
    const Number made = recentOr<uint32_t>(numbers_, [&]() -> Number {
      const unsigned kind = random_.below(8);
      if (kind < 3) return arithmetic(depth - 1);
      if (kind == 3) return choice(depth - 1);
      const Cell read = kind == 4 ? element(kInputs, depth - 1) : cell(depth - 1);
      return {read.text, read.run};
    });
    // Repeats of repeats would grow without end.
    return made.text.size() < 100 ? made : literal();
  }

  Condition condition(unsigned depth) {
    return recentOr<bool>(conditions_, [&]() -> Condition {
      const unsigned kind = random_.below(depth == 0 ? 4 : 6);
      if (kind == 0) return {"flag", [](State& state) { return state.flag; }};
      if (kind < 4) {
        const Number a = number(1), b = number(random_.below(2));
        return {"(" + a.text + " " + std::array{"<", ">", "!="}[kind - 1] + " " + b.text + ")", [=](State& state) {
                  const uint32_t x = a.run(state), y = b.run(state);
                  return kind == 1 ? x < y : kind == 2 ? x > y : x != y;
                }};
      }
      const Condition a = condition(depth - 1), b = condition(depth - 1);
      return {"(" + a.text + (kind == 4 ? " && " : " || !") + b.text + ")",
              [=](State& state) { return kind == 4 ? a.run(state) && b.run(state) : a.run(state) || !b.run(state); }};
    });
  }

  Step assignment() {
    if (random_.oneIn(6)) {
      const Condition value = condition(1);
      return {"flag = " + value.text + ";\n", [=](State& state) {
                state.flag = value.run(state);
                return Flow::Next;
              }};
    }
    const Cell place = cell(1);
    const Number value = number(2);
    const bool adds = random_.oneIn(2);
    return {place.text + (adds ? " += 1 + " : " = ") + value.text + ";\n", [=](State& state) {
              const uint32_t stored = value.run(state) + (adds ? place.run(state) + 1 : 0);
              place.run(state) = stored;
              return Flow::Next;
            }};
  }

  Step branch(Nesting inner) {
    const Condition test = condition(1);
    const Step then = armOf(inner), otherwise = random_.oneIn(2) ? armOf(inner) : block(inner, 0);
    return {"if (" + test.text + ") {\n" + then.text + "} else {\n" + otherwise.text + "}\n",
            [=](State& state) { return (test.run(state) ? then : otherwise).run(state); }};
  }

  /// It may end in a jump.
  Step armOf(Nesting inner) {
    Step body = block(inner, random_.between(1, 2));
    if (!random_.oneIn(4)) return body;
    const unsigned kind = inner.inLoop ? random_.below(3) : 2;
    return {body.text + std::array{"break;\n", "continue;\n", "return;\n"}[kind], [=](State& state) {
              const Flow flow = body.run(state);
              return flow != Flow::Next ? flow : std::array{Flow::Break, Flow::Continue, Flow::Return}[kind];
            }};
  }

  Step loop(unsigned level, Nesting inner) {
    const Number count = random_.oneIn(2) ? literal() : number(1);
    const std::string counter = "i" + std::to_string(level);
    const char* hint = random_.oneIn(2) ? "[loop] " : "";
    const Step body = block({inner.depth, true}, random_.between(1, 3));
    return {hint + ("for (" + counter + " = 0; " + counter + " < " + count.text + " % 4; ++" + counter + ") {\n") +
                body.text + "}\n",
            [=](State& state) {
              for (uint32_t& i = state.counters[level] = 0; i < count.run(state) % 4; ++i) {
                const Flow flow = body.run(state);
                if (flow == Flow::Return) return flow;
                if (flow == Flow::Break) break;
              }
              return Flow::Next;
            }};
  }

  /// The first case falls through.
  Step dispatch(Nesting inner) {
    const Number selector = number(1);
    const std::array<Step, 3> arms = {block(inner, 1), block(inner, 1), block(inner, 1)};
    return {"switch (" + selector.text + " % 4) {\ncase 0:\n" + arms[0].text + "case 1: case 2:\n" + arms[1].text +
                "break;\ndefault:\n" + arms[2].text + "break;\n}\n",
            [=](State& state) {
              const uint32_t chosen = selector.run(state) % 4;
              Flow flow = chosen == 0 ? arms[0].run(state) : Flow::Next;
              if (flow == Flow::Next) flow = arms[chosen == 3 ? 2 : 1].run(state);
              return flow == Flow::Break ? Flow::Next : flow;
            }};
  }

  Step statement(Nesting nesting) {
    const Nesting inner{nesting.depth + 1, nesting.inLoop};
    if (nesting.depth == kMostDepth) return assignment();
    switch (random_.below(9)) {
      case 0:
      case 1: return branch(inner);
      case 2: return loop(nesting.depth, inner);
      case 3: return dispatch(inner);
      default: return assignment();
    }
  }

  Step block(Nesting nesting, unsigned length) {
    std::vector<Step> steps;
    std::string text;
    while (steps.size() < length) text += steps.emplace_back(statement(nesting)).text;
    return {text, [=](State& state) {
              for (const Step& step : steps)
                if (const Flow flow = step.run(state); flow != Flow::Next) return flow;
              return Flow::Next;
            }};
  }

  Random random_;
  const bool indexesKept_ = random_.oneIn(2);
  std::vector<Number> numbers_;
  std::vector<Condition> conditions_;
};

using RandomStatements = PropertyTest;

TEST_P(RandomStatements, MatchTheHost) { check(StatementCase(seed()).build()); }

INSTANTIATE_TEST_SUITE_P(, RandomStatements, PropertyTest::runs(3), PropertyTest::nameOf);

}  // namespace
}  // namespace hlsl2x::execution
