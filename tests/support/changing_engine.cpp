#include "tests/support/changing_engine.h"

#include <algorithm>
#include <array>

#include "tests/support/compile.h"
#include "tests/support/generated.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kCommon = R"(#pragma once
#ifndef SCALE
#define SCALE 2
#endif
#if defined(HALVES) && HALVES > 1
#define real half
#else
#define real float
#endif
struct Later;
// Comment A
float4 tint;
float gain;  // Comment B
float declaredFirst(float x, float by = 3.5);
Texture2D<float4> staged : register(ps, t4) : register(vs, t7);
template <typename T> T twice(T x) { return x + x; }
template <typename T, int N> struct Pack { T items[N]; static const int count = N; T first() { return items[0]; } };
namespace sky { static const float height = 7; float glow(float x) { return x * height; } }
struct Counter { static int total; int bump() { return ++total; } };
int Counter::total = 1;
float sum(float items[]) { return items[0] + 1; }
RayDesc makeRay() { return (RayDesc)0; }
real scaled(real x) { int narrowed = x * 0.5; return narrowed * SCALE; }
template <typename T> float withLocal(T x) { const int kept = 4; struct Inner { float get() { return kept; } } inner; return inner.get() + x; }
)";

constexpr const char* kLights = R"(#ifndef LIGHTS
#define LIGHTS
#include "common.hlsli"
/* Comment C */
cbuffer Lights { float3 direction; float4x4 toWorld; };
#ifdef SHADOWS
#pragma pack_matrix(row_major)
Texture2D<float> shadowMap;
#endif
struct Light { float3x3 turn; float dim() { return pick<2>(); } template <int N> float pick() { return turn[N][0]; } };
float lit(float dx) { float vk = twice(dx); return vk * direction.x + __COUNTER__; }
void unwritten(out float result) {}
float4 InHeader(uniform float level) : SV_Target { return level; }
#endif
)";

constexpr const char* kNoise = R"(#pragma once
#include "common.hlsli"
#ifdef QUIET
#pragma dxc diagnostic ignored "-Wconversion"
#endif
#ifdef RENUMBERED
#line 500 "elsewhere.hlsli"
#endif
typedef struct { uint seed; } Dice;
enum Kind { Plain, Fancy = SCALE };
uint roll(inout Dice dice) { static uint rolls = 0; dice.seed = dice.seed * 747796405u + rolls++; return 1.5 * dice.seed; }
namespace sky { float cloud(float x) { return glow(x) + Fancy; } }
)";

constexpr std::array kAdditions = {
    "float declaredFirst(float x, float by) { return x * by; }\n#define USE declaredFirst(1)\n",
    "struct Later { float x; };\nstatic Later later = {4};\n#define USE later.x\n",
    "float4 extra;\n#define USE extra.y\n",
    "template <> int twice<int>(int x) { return 9; }\n#define USE twice(3)\n",
    "static Pack<float, 3> pack;\n#define USE (pack.first() + Pack<int, 2>::count)\n",
    "namespace sky { float glow(int x) { return 5; } }\nusing namespace sky;\n#define USE glow(2)\n",
    "float common3(uint2 x) { return 8; }\nfloat many(bool x) { return 6; }\n#define USE (many(true) + "
    "common3(uint2(1, 2)))\n",
    "static float three[3] = {1, 2, 3};\n#define USE sum(three)\n",
    "static Counter counter;\n#define USE (counter.bump() + withLocal(2))\n",
    "#define USE makeRay().TMax\n",
    "float same(float a, decltype(a) b) { return b; }\n#define USE same(1, 2)\n",
    "#define USE gian\n",
    "float gain;\n#define USE 1\n",
    "float broken( { return 1; }\n#define USE 1\n",
    "float unclosed() { return 1;\n#define USE 1\n",
    "#error stop\n#define USE 1\n",
};

constexpr const char* kEntries = R"(
float4 PixelMain(float4 at : SV_Position) : SV_Target { return staged[at.xy] * tint * gain * scaled(at.x) * USE; }
float4 VertexMain(uint id : SV_VertexID) : SV_Position { return staged[uint2(id, 0)] + common2(id) + USE; }
float4 WithUniform(uniform float level) : SV_Target { return level + tint + USE; }
)";

/// A prefix is kept only if it is long enough.
std::string padding(const std::string& name) {
  return numbered("float " + name + "@(float x) { float y = x * @ + 1; if (y > 3) y = sqrt(y) - x; return y * y; }\n",
                  12);
}

}  // namespace

ChangingEngine::ChangingEngine(unsigned seed) : random_(seed) {
  files["common.hlsli"] =
      kCommon + numbered("struct Tag@ { int x; }; float many(Tag@ tag) { return @; }\n", 18) + padding("common");
  files["lights.hlsli"] = kLights + ("#ifndef PADDED\n#define PADDED\n" + padding("light") + "#endif\n");
  files["noise.hlsli"] = kNoise + padding("noise");
  writeShader();
}

void ChangingEngine::writeShader() {
  if (includes_.empty() || random_() % 4 == 0) {
    includes_ = pick(std::array{"", "", "// A longer start.\n", "#define SHADOWS\n", "#define UNUSED 1\n"});
    for (int count = 0; count < 2; ++count)
      includes_ += "#include \"" + std::string(pick(std::array{"common", "lights", "noise"})) + ".hlsli\"\n";
  }
  path_ = pick(std::array{"first.hlsl", "second.hlsl"});
  files[path_] = includes_ + pick(kAdditions) + kEntries;
}

void ChangingEngine::editHeader() {
  constexpr std::array<std::array<std::string_view, 3>, 5> kEdits = {{{"common.hlsli", "Comment A", "Comment a"},
                                                                      {"common.hlsli", "Comment B", "Comment b"},
                                                                      {"common.hlsli", "height = 7", "height = 8"},
                                                                      {"lights.hlsli", "Comment C", "A longer comment"},
                                                                      {"noise.hlsli", "747796405u", "747796406u"}}};
  auto [name, from, to] = pick(kEdits);
  std::string& text = files[std::string(name)];
  if (text.find(from) == std::string::npos) std::swap(from, to);
  text.replace(text.find(from), from.size(), to);
}

Request ChangingEngine::next() {
  const unsigned change = random_() % 20;
  if (change < 8) {
    writeShader();
  } else if (change < 13) {
    const std::string name =
        pick(std::array{"UNUSED", "UNUSED", "ALSO_UNUSED", "SCALE", "HALVES", "QUIET", "RENUMBERED"});
    if (macros_.erase(name) == 0) macros_[name] = pick(std::array{"1", "2", "(1+1)"});
  } else if (change < 16) {
    entry_ = pick(std::array{"-T ps_6_6 -E PixelMain", "-T vs_6_6 -E VertexMain", "-T ps_6_6 -E WithUniform",
                             "-T ps_6_6 -E InHeader", "-T ps_6_0 -E PixelMain"});
  } else if (change < 17) {
    flags_ = pick(std::array{"", "", "-Zpr", "-enable-16bit-types", "--line-directives", "-Zi", "-WX"});
  } else if (change < 18) {
    target_ = pick(std::array{"--target vulkan-glsl", "--target msl", "--target spirv"});
  } else {
    editHeader();
  }
  std::string arguments = entry_ + " " + flags_ + " " + target_;
  for (const auto& [name, value] : macros_) arguments += " -D '" + name + "=" + value + "'";
  Request request = makeRequest("", arguments);
  request.path = path_;
  request.text.reset();
  return request;
}

}  // namespace hlsl2x::test
