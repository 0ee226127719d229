#include "editor/builtins.h"
#include "link/semantics.h"
#include "sema/builtins.h"
#include "tests/editor/editing.h"

namespace hlsl2x::test {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Not;
using Completion = Editing;

const std::string kLights =
    "struct Base { float power; };\n"
    "struct Light : Base { float3 colour; float shade(float3 normal, float bias = 0.5) { return 1; } };\n"
    "StructuredBuffer<Light> lights;\nConstantBuffer<Light> sun;\nLight brightest();\n#define SAME(x) x\n";

TEST_F(Completion, MembersWhereverTheLineBreaksOff) {
  for (const char* typed : {"l.@",
                            "l.@;",
                            "l.co@lour = 1;",
                            "float a = l.@",
                            "float a = max(1, (l.@",
                            "lights[0].@",
                            "sun.@",
                            "brightest().@",
                            "if (l.@",
                            "for (int i = 0; i < l.@",
                            "for (int i = 0; i < l.@) {}",
                            "return l.@",
                            "SAME(l.@)",
                            "SAME(l.@",
                            "float a = 1 2 + lights[0].@",
                            "unknown(l.@)",
                            "l.@(unknown);",
                            "float a[2] = {l.@",
                            "switch (l.@",
                            "#if 0\nl.@\n#endif",
                            "#define USE l.@\nUSE;"})
    EXPECT_THAT(labels(kLights + "void f(Light l) {\n  " + typed + "\n  float later = 1;\n}\n"),
                ElementsAre("colour", "shade", "power"))
        << typed;
  EXPECT_THAT(labels(kLights + "void f(Light l) {\n  if (true) {\n    l.@"), ElementsAre("colour", "shade", "power"));
}

TEST_F(Completion, MembersInTemplatesAndMethods) {
  EXPECT_THAT(labels("struct P { float a; };\ntemplate <typename T> float get(T t) { return t.@; }\nfloat f(P p) { "
                     "return get(p); }"),
              ElementsAre("a"));
  EXPECT_THAT(labels("struct P { float a; };\ntemplate <typename T> float get(P p) { return p.@; }"), ElementsAre("a"));
  EXPECT_THAT(labels("struct P { float a; };\nfloat get(P all[]) { return all[0].@; }"), ElementsAre("a"));
  EXPECT_THAT(labels("struct P { float get() { return this.@ } float later; };"), ElementsAre("get", "later"));
}

TEST_F(Completion, NamesComeInOrderOfScope) {
  const Names found = labels(
      "#define MACRO 1\nstatic float global;\nvoid f(float parameter) {\n  { float ended; }\n"
      "  float local;\n  for (int inner;;) @\n  float later;\n}\nstatic float last;\n#define LATER 2\n");
  ASSERT_GT(found.size(), 6);
  EXPECT_THAT(Names(found.begin(), found.begin() + 6),
              ElementsAre("inner", "local", "parameter", "f", "global", "MACRO"));
  EXPECT_THAT(found,
              AllOf(Not(Contains("ended")), Not(Contains("later")), Not(Contains("last")), Not(Contains("LATER"))));
  EXPECT_THAT(labels("void f() { sat@ }"), AllOf(Contains("saturate"), Contains("static")));
  EXPECT_THAT(labels("void f() { tex@ }"), Not(Contains("tex2D")));
}

TEST_F(Completion, TypesWhereADeclarationStarts) {
  for (const char* typed : {"L@", "L@\nfloat g();", "void f(L@", "struct S {\n  L@\n};", "cbuffer C { L@ x; }",
                            "StructuredBuffer<L@", "void f() { (L@"})
    EXPECT_THAT(labels(kLights + typed), Contains("Light")) << typed;
  EXPECT_THAT(labels("flo@"), IsSupersetOf({"float", "float3", "float4x4"}));
}

TEST_F(Completion, AfterAQualifier) {
  const std::string sky = "namespace sky { float fog(); enum class Kind { Clear, Rain }; }\n";
  EXPECT_THAT(labels(sky + "void f() { sky::@ }"), ElementsAre("Kind", "fog"));
  EXPECT_THAT(labels(sky + "void f() { int a = (int)sky::Kind::@"), ElementsAre("Clear", "Rain"));
  EXPECT_THAT(labels(sky + "sky::@"), ElementsAre("Kind", "fog"));
  EXPECT_THAT(labels("void f() { vk::@ }"), IsSupersetOf({"RawBufferLoad", "BufferPointer", "DeviceScope"}));
}

TEST_F(Completion, Swizzles) {
  EXPECT_THAT(labels("void f(float2 v) { v.@ }"), ElementsAre("x", "y", "xy", "r", "g", "rg"));
  EXPECT_THAT(labels("void f(float3 v) { v.zy@ }"), ElementsAre("zy", "zyx", "zyy", "zyz"));
  EXPECT_THAT(labels("void f(float1x2 m) { m.@ }"), ElementsAre("_m00", "_m01", "_11", "_12"));
}

TEST_F(Completion, EachObjectHasItsOwnMethods) {
  EXPECT_THAT(labels("Texture2D t; void f() { t.@ }"),
              AllOf(IsSupersetOf({"Sample", "GatherCmpRed", "Load"}), Not(Contains("Append"))));
  EXPECT_THAT(labels("RWTexture2D<float> t; void f() { t.@ }"), ElementsAre("Load", "GetDimensions"));
  EXPECT_THAT(labels("TextureCube t; void f() { t.@ }"), Not(Contains("Load")));
  EXPECT_THAT(labels("AppendStructuredBuffer<int> b; void f() { b.@ }"), ElementsAre("GetDimensions", "Append"));
  EXPECT_THAT(labels("RWByteAddressBuffer b; void f() { b.@ }"),
              IsSupersetOf({"Load3", "Store", "InterlockedCompareExchange64"}));
  EXPECT_THAT(labels("void f(dx::HitObject h) { h.@ }"),
              IsSupersetOf({"IsMiss", "GetAttributes", "SetShaderTableIndex"}));
  EXPECT_THAT(labels("void f() { dx::HitObject::@ }"), IsSupersetOf({"TraceRay", "Invoke"}));
  EXPECT_THAT(labels("void f() { RayQuery<0> q; q.@ }"),
              IsSupersetOf({"TraceRayInline", "Proceed", "CommittedInstanceID"}));
}

TEST_F(Completion, SemanticsAttributesAndDirectives) {
  EXPECT_THAT(labels("struct V {\n  float4 p : @\n};"), IsSupersetOf({"SV_Position", "TEXCOORD"}));
  EXPECT_THAT(labels("float4 main(uint id : SV_@) {}"), Contains("SV_VertexID"));
  EXPECT_THAT(labels("float f(float a) { return a ? 1 : @ }"), AllOf(Contains("a"), Not(Contains("SV_Position"))));
  EXPECT_THAT(labels("[@"), IsSupersetOf({"numthreads", "RootSignature", "unroll", "vk::binding"}));
  EXPECT_THAT(labels("[[vk::binding(1), vk::@]]"), AllOf(Contains("counter_binding"), Not(Contains("unroll"))));
  EXPECT_THAT(labels("void f(int i) { float a[2]; a[@ }"), AllOf(Contains("i"), Not(Contains("unroll"))));
  EXPECT_THAT(labels("#@"), Contains("include"));
  EXPECT_THAT(labels("#define FOG 1\nfloat a;\n#if @\n#endif"),
              AllOf(Contains("FOG"), Contains("defined"), Not(Contains("a"))));
}

TEST_F(Completion, NothingWhereNoNameIsWanted) {
  for (const char* text : {"// a@", "/* a@ */", "string s = \"a@\";", "float a = 1.@", "float a = 1@", "float na@",
                           "void f(float @", "#define A@", "void f() { unknown.@ }"})
    EXPECT_THAT(labels(text), IsEmpty()) << text;
}

TEST_F(Completion, IncludePaths) {
  folder.write("common.hlsli", "");
  folder.write("icon.png", "");
  folder.write("lib/brdf.hlsli", "");
  folder.write("engine/Private/Sky.ush", "");
  shader.options.language.includeFolders = {path("lib")};
  shader.virtualFolders = {{"/Engine", path("engine")}};
  EXPECT_THAT(labels("#include \"@"), ElementsAre("common.hlsli", "engine/", "lib/", "brdf.hlsli", "/Engine/"));
  EXPECT_THAT(labels("#include \"/Engine/Private/S@\""), ElementsAre("Sky.ush"));
  EXPECT_EQ(complete("#include <lib/br@").replaced, (editor::Span{14, 16}));
}

TEST_F(Completion, ALongListIsNarrowedToWhatIsTyped) {
  std::string text = "static float zebra;\n";
  for (int index = 0; index < 1000; ++index) text += "static float name" + std::to_string(index) + ";\n";
  EXPECT_TRUE(complete(text + "void f() { @").isIncomplete);
  EXPECT_THAT(labels(text + "void f() { zbr@"), Contains("zebra"));
}

TEST_F(Completion, ItemsHaveTheirDeclarationAndComment) {
  const editor::Completion item =
      complete("struct S {\n  /// In metres.\n  float depth : DEPTH;\n};\nvoid f(S s) { s.@ }").items.at(0);
  EXPECT_EQ(item.kind, editor::SymbolKind::Field);
  EXPECT_EQ(item.detail, "float S::depth : DEPTH");
  EXPECT_EQ(item.documentation, "In metres.");
}

TEST_F(Completion, Signatures) {
  EXPECT_THAT(signatures(kLights + "void f(Light l) { l.shade(float3(1, 2, 3), @"),
              ElementsAre("float shade(float3 normal, [float bias = 0.5])"));
  EXPECT_THAT(signatures("void g(int a); void g(int a, out int b);\nvoid f() { g((1), (2 + @"),
              ElementsAre("void g(int a)", "void g(int a, [out int b])"));
  EXPECT_THAT(signatures("void f() { float a = lerp(0, @, 1); }"), ElementsAre("T lerp(T from, [T to], T amount)"));
  EXPECT_THAT(signatures("void f() { float2(1, @"), ElementsAre("float2(float x, [float y])"));
  EXPECT_THAT(signatures("#define LOG(level, ...)\nvoid f() { LOG(1, 2, @"), ElementsAre("LOG(level, [...])"));
  EXPECT_THAT(signatures("[numthreads(8, @"), ElementsAre("numthreads(x, [y], z)"));
  EXPECT_THAT(signatures("TextureCubeArray<float2> t; void f() { t.SampleLevel(@"),
              ElementsAre("float2 SampleLevel([SamplerState state], float4 coordinate, float level)",
                          "float2 SampleLevel(SamplerState state, float4 coordinate, float level, out uint status)"));
  EXPECT_THAT(signatures("Texture2D t; void f() { t.GetDimensions(0, a, @"),
              ElementsAre("void GetDimensions(out uint width, out uint height)",
                          "void GetDimensions(uint level, out uint width, [out uint height], out uint levels)"));
  EXPECT_THAT(signatures("void g(int a);\nvoid g(@"), IsEmpty());
  EXPECT_THAT(signatures("void f() { if (@"), IsEmpty());
}

TEST_F(Completion, EveryBuiltinFunctionAndSystemValueIsDescribed) {
  using Kind = editor::Description::Kind;
  const std::vector<llvm::StringRef> names = sema::builtinFunctionNames();
  for (const llvm::StringRef name : names)
    EXPECT_TRUE(editor::findDescription(Kind::Function, name) || name.starts_with("tex") || name == "abort")
        << name.str();
  for (const link::SystemValueInfo& value : link::systemValues())
    EXPECT_TRUE(editor::findDescription(Kind::Semantic, value.name)) << value.name;
  for (const editor::Description& described : editor::descriptions()) {
    if (described.kind != Kind::Function || !described.scope.empty()) continue;
    EXPECT_TRUE(llvm::is_contained(names, described.name)) << described.name;
    if (described.parameters.contains('@')) continue;
    const std::optional<ir::Intrinsic> intrinsic = editor::regularIntrinsic(described.name);
    ASSERT_TRUE(intrinsic) << described.name;
    EXPECT_EQ(described.parameters.count(' ') + !described.parameters.empty(),
              llvm::StringRef(ir::infoOf(*intrinsic).signature).count(' '))
        << described.name;
  }
}

TEST_F(Completion, EveryDescribedAttributeIsOneThatSemaKnows) {
  for (const editor::Description& described : editor::descriptions()) {
    if (described.kind != editor::Description::Kind::Attribute || described.name == "raypayload") continue;
    open("[[" + described.name + "]] void f() { [" + described.name + "] for (;;); }");
    EXPECT_LT(llvm::count_if(analysis().problems(),
                             [](const editor::Problem& each) { return each.name == "unknown-attributes"; }),
              2)
        << described.name;
  }
}

}  // namespace
}  // namespace hlsl2x::test
