#include "tests/editor/editing.h"

namespace hlsl2x::test {
namespace {

using editor::SymbolKind;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Navigation : public Editing {
 protected:
  /// Asks at each name in double angle brackets, and expects just those.
  void expectOneSymbol(const std::string& text) {
    const auto convert = [&](size_t asked, llvm::StringRef opening, llvm::StringRef closing) {
      std::string result;
      llvm::StringRef rest = text;
      for (size_t index = 0; rest.contains("«"); ++index) {
        const auto [before, after] = rest.split("«");
        result += (before + (index == asked ? "@" : "") + opening + after.split("»").first + closing).str();
        rest = after.split("»").second;
      }
      return result + rest.str();
    };
    for (size_t asked = 0; asked < llvm::StringRef(text).count("«"); ++asked)
      EXPECT_EQ(occurrences(convert(asked, "", "")), convert(SIZE_MAX, "[", "]")) << "asked at " << asked;
  }

  std::string whyNot(std::string text) {
    open(std::move(text));
    return analysis().symbolAt(markedPath, mark).value().whyNotRenameable;
  }
};

TEST_F(Navigation, Variables) {
  expectOneSymbol("float a; float f(float «a») { { float a = 1; } return «a» + ::a; }");
  expectOneSymbol("cbuffer C { float «a»; } float f() { return «a»; }");
  expectOneSymbol(
      "struct S { static const int «n»; }; const int S::«n» = 2; float a[S::«n»]; int f(S s) { return s.«n»; }");
  expectOneSymbol(
      "struct B { float «a»; }; struct D : B { float f() { return «a» + this.«a»; } }; struct E { float a; };\n"
      "ConstantBuffer<D> c; float g(D d[2], E e) { return d[1].«a» + c.«a» + d[0].B::«a» + e.a; }");
}

TEST_F(Navigation, FunctionsAndOverloads) {
  expectOneSymbol(
      "float «f»(float a); int f(int a) { return 1; } float g() { return «f»(1.0f) + f(1); } float «f»(float a) { "
      "return a; }");
  expectOneSymbol(
      "struct S { float «f»(); float g() { return «f»(); } }; float S::«f»() { return 1; } float f(S s) { return "
      "s.«f»(); }");
  expectOneSymbol("float «f»(float a); float f(); struct S { float f(int a); }; float g() { return «f»(unknown); }");
  expectOneSymbol("float «patch»(); [patchconstantfunc(\"«patch»\")] void hull() {}");
  expectOneSymbol("float f() { return «sin»(1) + «sin»(2) + cos(3); }");
}

TEST_F(Navigation, TypesEnumeratorsAndNamespaces) {
  expectOneSymbol(
      "struct «S»; struct «S» { static int n; }; StructuredBuffer<«S»> b; «S» f() { return («S»)«S»::n + sizeof(«S»); "
      "}");
  expectOneSymbol("typedef float3 «V»; «V» f() { return «V»(1, 2, 3); }");
  expectOneSymbol("enum E { «A», B = «A» }; int f(E e) { switch (e) { case E::«A»: return «A»; } return 0; }");
  expectOneSymbol(
      "namespace «n» { float a; } namespace «n»::inner { float b; } using namespace «n»; float f() { return «n»::a; }");
}

TEST_F(Navigation, Templates) {
  expectOneSymbol(
      "template <typename «T»> «T» f(«T» a) { «T» b = a; return b; } template <typename T> T g(T a); int h() { return "
      "f(1); }");
  expectOneSymbol("template <int «N»> struct A { float all[«N»]; int size() { return «N»; } };");
  expectOneSymbol(
      "template <typename T> T «f»(T a) { return a; } template <> int «f»<int>(int a) { return 1; } float g() { return "
      "«f»(1.0f) + «f»<int>(1); }");
  expectOneSymbol("template <typename T> struct «P» { T a; }; template <> struct «P»<int> {}; «P»<float> p;");
  expectOneSymbol(
      "template <typename T> struct P { T «a»; T get() { return «a»; } }; float f(P<int> i, P<float> r) { return i.«a» "
      "+ r.«a»; }");
  expectOneSymbol("template <typename «T»> struct D : «T» { «T» get() { return inherited; } };");
  expectOneSymbol("float sum(float «all»[]) { return «all»[0]; }");
}

TEST_F(Navigation, Macros) {
  expectOneSymbol(
      "#ifndef «N»\n#define «N» 1\n#else\n#define «N» 2\n#endif\n#define UNUSED («N» + 1)\n#define OTHER(N) N\n"
      "#if defined(«N») && «N»\nfloat a[OTHER(«N»)];\n#endif\n#undef «N»\n");
  expectOneSymbol("static float «g»;\n#define ADD(x) (x + x + «g»)\nfloat f() { return ADD(«g») + ADD(1); }");
  expectOneSymbol("#define DECLARE(name) static float name\nDECLARE(«a»); DECLARE(b); float f() { return «a» + b; }");
}

TEST_F(Navigation, WhatCannotBeRenamedSaysWhy) {
  EXPECT_EQ(whyNot("float @a;"), "");
  EXPECT_THAT(whyNot("float f() { return @sin(1); }"), HasSubstr("part of HLSL"));
  EXPECT_THAT(whyNot("#define GET(x) get##x()\nfloat @getA(); float f() { return GET(A); }"), HasSubstr("##"));
  EXPECT_THAT(whyNot("int a = @__HLSL_VERSION;"), HasSubstr("not declared in a file"));
  EXPECT_TRUE(editor::isUsableName("colour2"));
  for (const char* word : {"", "2a", "a b", "float3", "return", "in"}) EXPECT_FALSE(editor::isUsableName(word)) << word;
}

TEST_F(Navigation, AHeadersNameHasOneIdentityInEveryShader) {
  open("float @shade(float a);\n", "a.h");
  open("#include \"a.h\"\nfloat shade(float a) { return a; }");
  open("float unrelated;\n#include \"a.h\"\nfloat f() { return shade(1); }", "other.hlsl");
  const std::string identity = analysis().symbolAt(markedPath, mark).value().identity;
  EXPECT_EQ(editor::Analysis(files, {path("other.hlsl")}).occurrences(identity).size(), 2);
  const std::vector<editor::Place> places = analysis().definition(markedPath, mark);
  ASSERT_EQ(places.size(), 2);
  EXPECT_EQ(places[0].path, path());
  EXPECT_EQ(analysis().definition(path(), 11).at(0).path, path("a.h"));
}

TEST_F(Navigation, FilesOnDiskInAnyCaseAndInVirtualFolders) {
  folder.write("Lib/Common.h", "static float a;");
  folder.write("engine/Sky.h", "static float b;");
  folder.write("package/Fog.h", "static float c;");
  shader.virtualFolders = {{"/Engine", path("engine")}, {"Packages/com.fog", path("package")}};
  EXPECT_THAT(
      errorsOf("#include \"lib/../LIB\\common.h\"\n#include \"/Engine/Sky.h\"\n#include \"Packages/com.fog/Fog.h\"\n"
               "float f() { return a + b + c; }"),
      IsEmpty());
  EXPECT_THAT(analysis().paths(),
              ElementsAre(path(), path("Lib/Common.h"), path("engine/Sky.h"), path("package/Fog.h")));
  EXPECT_TRUE(analysis().isCurrent());
  files.overlay(path("Lib/Common.h"), "");
  EXPECT_FALSE(analysis().isCurrent());

  EXPECT_EQ(errorsOf("#include \"new.h\"").size(), 1);
  EXPECT_EQ(analysis().includes().at(0).path, "");
  files.changedOnDisk(folder.write("new.h", ""));
  EXPECT_FALSE(analysis().isCurrent());
}

TEST_F(Navigation, AReplacedTextIsFreedWithItsLastAnalysis) {
  errorsOf("float a;");
  const std::weak_ptr<const SourceFile> first = files.find(path());
  files.overlay(path(), "float b;");
  EXPECT_FALSE(first.expired());
  open("float c;");
  EXPECT_TRUE(first.expired());
}

TEST_F(Navigation, DocumentSymbols) {
  open(
      "#define N 1\nnamespace n { struct S { float a; void f() { float local; } }; }\ncbuffer C { float b, c; }\nenum "
      "E { A };");
  std::string outline;
  const auto write = [&](const auto& self, const std::vector<editor::DocumentSymbol>& symbols) -> void {
    for (const editor::DocumentSymbol& symbol : symbols) {
      EXPECT_EQ(textOf({path(), symbol.nameSpan}), symbol.name);
      outline += symbol.name + "(";
      self(self, symbol.children);
      outline += ")";
    }
  };
  write(write, analysis().documentSymbols(path()));
  EXPECT_EQ(outline, "N()n(S(a()f()))C(b()c())E(A())");
}

TEST_F(Navigation, SemanticTokens) {
  open("#define N 1\nfloat u;\n[noinline] float f(float2 p) { return abs(p.x) * u * N; }");
  std::vector<std::pair<std::string, SymbolKind>> tokens;
  for (const editor::SemanticToken& token : analysis().semanticTokens(path()))
    if (token.kind != SymbolKind::BuiltinType)
      tokens.emplace_back(textOf({path(), token.span}) + (token.isReadOnly ? "!" : ""), token.kind);
  using Token = std::pair<std::string, SymbolKind>;
  EXPECT_THAT(tokens, ElementsAre(Token("N", SymbolKind::Macro), Token("u!", SymbolKind::Global),
                                  Token("noinline", SymbolKind::Attribute), Token("f", SymbolKind::Function),
                                  Token("p", SymbolKind::Parameter), Token("abs", SymbolKind::Intrinsic),
                                  Token("p", SymbolKind::Parameter), Token("x", SymbolKind::Swizzle),
                                  Token("u!", SymbolKind::Global), Token("N", SymbolKind::Macro)));
}

TEST_F(Navigation, ARegionIsInactiveOnlyIfEveryInclusionSkipsIt) {
  open("#if FIRST\nfloat a;\n#elif 1\nfloat b;\n#else\nfloat c;\nfloat d;\n#endif\n", "a.h");
  open("#define FIRST 1\n#include \"a.h\"\n#undef FIRST\n#include \"a.h\"\n");
  const std::vector<editor::Span> regions = analysis().inactiveRegions(path("a.h"));
  ASSERT_EQ(regions.size(), 1);
  EXPECT_EQ(textOf({path("a.h"), regions[0]}), "float c;\nfloat d;\n");
}

TEST_F(Navigation, Folds) {
  open(
      "#include \"a\"\n#include \"b\"\n// one\n// two\nvoid f() {\n  /* three\n  */\n#if 0\n  a;\n#endif\n}\nvoid g() "
      "{\n}\n");
  Names folded;
  for (const editor::Fold& fold : analysis().folds(path())) folded.push_back(textOf({path(), fold.span}));
  EXPECT_THAT(folded, ElementsAre("#include \"a\"\n", "// one\n// two", "{\n  /* three\n  */\n#if 0\n  a;\n#endif",
                                  "/* three\n  */", "#if 0\n  a;"));
}

}  // namespace
}  // namespace hlsl2x::test
