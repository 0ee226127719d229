#include <gmock/gmock.h>

#include "syntax/parse.h"

namespace hlsl2x::syntax {
namespace {

class Parsed {
 public:
  explicit Parsed(const std::string& text) : sources_(cache_) {
    const Options options;
    const Reading reading{*unit_, sources_, options, diagnostics_};
    parse(reading, readTokens(reading, sources_.addText("test.hlsl", text)));
    for (const Report& report : diagnostics_.reports())
      if (report.kind->level == Level::Error) ADD_FAILURE() << report.message << " in " << text;
  }

  const Decl& operator[](size_t index) const { return *unit_->declarations[index]; }
  const Decl& last() const { return *unit_->declarations.back(); }

 private:
  FileCache cache_;
  SourceManager sources_;
  Diagnostics diagnostics_;
  std::unique_ptr<Unit> unit_ = std::make_unique<Unit>();
};

std::string show(const Expr& expr);

std::string show(const Name& name) {
  std::string text;
  for (const NamePart& part : name.parts) {
    text += (text.empty() && !name.global ? "" : "::") + part.identifier->text.str();
    if (!part.hasArguments) continue;
    text += "<";
    for (const TemplateArgument& argument : part.arguments)
      text += (text.back() == '<' ? "" : " ") +
              (argument.type ? "type:" + show(argument.type->name) : show(*argument.value));
    text += ">";
  }
  return text;
}

/// In prefix form, with every node in parentheses.
std::string show(const Expr& expr) {
  std::string head;
  switch (expr.kind) {
    case ExprKind::Integer: return std::to_string(expr.integer);
    case ExprKind::Float: return testing::PrintToString(expr.real) + "f";
    case ExprKind::String: return '"' + expr.text->str() + '"';
    case ExprKind::Name: return show(*expr.name);
    case ExprKind::Parentheses: return show(*expr.operands[0]);
    case ExprKind::Member: head = "." + show(*expr.name); break;
    case ExprKind::Index: head = "[]"; break;
    case ExprKind::Call: head = "call"; break;
    case ExprKind::Construct: head = "make:" + show(expr.type->name); break;
    case ExprKind::Cast: head = "cast:" + show(expr.type->name); break;
    case ExprKind::Conditional: head = "?"; break;
    case ExprKind::Assign: head = expr.op == Operator::None ? "=" : spellingOf(expr.op).str() + "="; break;
    default: head = spellingOf(expr.op);
  }
  for (const Expr* operand : expr.operands) head += " " + show(*operand);
  return "(" + head + ")";
}

/// The last statement of a function with this body, after these declarations.
std::string lastStatement(const std::string& body, const std::string& before = "") {
  const Parsed parsed(before + "\nvoid test() {" + body + "; }");
  const Stmt& stmt = *parsed.last().body->statements.back();
  return stmt.is(StmtKind::Expr) ? show(*stmt.expr) : "declares " + show(stmt.declaration->type->name);
}

TEST(Expressions, GroupByPrecedence) {
  EXPECT_EQ(lastStatement("a - b - c * d >> 1"), "(>> (- (- a b) (* c d)) 1)");
  EXPECT_EQ(lastStatement("a | b ^ c & d == e < f || g && h"), "(|| (| a (^ b (& c (== d (< e f))))) (&& g h))");
  EXPECT_EQ(lastStatement("a = b += c, d"), "(, (= a (+= b c)) d)");
  EXPECT_EQ(lastStatement("a || b ? c, d : e ? f : g = h"), "(? (|| a b) (, c d) (? e f (= g h)))");
  EXPECT_EQ(lastStatement("-a.b[0]++"), "(- (++ ([] (.b a) 0)))");
}

TEST(Expressions, TellCastsFromParentheses) {
  EXPECT_EQ(lastStatement("(T)-a.b", "typedef int T;"), "(cast:T (- (.b a)))");
  EXPECT_EQ(lastStatement("(T)-a", "int T;"), "(- T a)");
  EXPECT_EQ(lastStatement("(float2(1, 2)).x"), "(.x (make:float2 1 2))");
}

TEST(Expressions, TellTemplateBracketsFromComparisons) {
  EXPECT_EQ(lastStatement("f<1>(a)", "template <int N> void f(int x);"), "(call f<1> a)");
  EXPECT_EQ(lastStatement("f<1>(a)", "int f;"), "(> (< f 1) a)");
  EXPECT_EQ(lastStatement("f<(1 > 2)>()", "template <bool B> void f();"), "(call f<(> 1 2)>)");
  EXPECT_EQ(lastStatement("b.Load<vector<int, 2>>(0)"), "(call (.Load<type:vector<type:int 2>> b) 0)");
  EXPECT_EQ(lastStatement("s.get<2>()", "struct S { template <int N> int get(); };"), "(call (.get<2> s))");
  EXPECT_EQ(lastStatement("a.x < float(b)"), "(< (.x a) (make:float b))");
  EXPECT_EQ(lastStatement("s.operator<(a)"), "(call (.operator< s) a)");
}

TEST(Literals, TakeHlslsForms) {
  EXPECT_EQ(lastStatement("f(0x1Fu, 017, 0b11, 'a', 1.5h, 1e2, .25L, 1.#INF)"),
            "(call f 31 15 3 97 1.5f 100f 0.25f inff)");
  EXPECT_EQ(lastStatement("1.xx + 2.0.rr + 0xe+1"), "(+ (+ (+ (.xx 1) (.rr 2f)) 14) 1)");
  EXPECT_EQ(lastStatement(R"(f("a\t" "\x41"))"), "(call f \"a\tA\")");
}

TEST(Scopes, DecideWhatIsAType) {
  EXPECT_EQ(lastStatement("int T; T * x", "struct T {};"), "(* T x)");
  EXPECT_EQ(lastStatement("{ int T; } T(x)", "struct T {};"), "(make:T x)");
  EXPECT_EQ(lastStatement("for (int T;;) {} T(x)", "struct T {};"), "(make:T x)");
  EXPECT_EQ(lastStatement("float vector; vector < 1"), "(< vector 1)");
  EXPECT_EQ(lastStatement("using namespace n; T(1)", "namespace n { struct T {}; }"), "(make:T 1)");
  EXPECT_EQ(lastStatement("(::D::T)+1", "struct B { typedef int T; }; struct D : B {};"), "(cast:::D::T (+ 1))");
  EXPECT_EQ(lastStatement("P<int>::T x", "template <class A> struct P { using T = A; };"), "declares P<type:int>::T");
  EXPECT_EQ(lastStatement("vk::BufferPointer<float> p"), "declares vk::BufferPointer<type:float>");
}

TEST(Scopes, TakeDependentNamesAsWritten) {
  const std::string header = "template <typename T>";
  EXPECT_EQ(lastStatement("(T::x) - 1", header), "(- T::x 1)");
  EXPECT_EQ(lastStatement("(typename T::x) - 1", header), "(cast:T::x (- 1))");
  EXPECT_EQ(lastStatement("C<1> c", "template <template <int> class C, class T>"), "declares C<1>");
  EXPECT_EQ(lastStatement("a.template f<1>()", header), "(call (.f<1> a))");
}

TEST(Declarations, LetSomeModifiersBeNames) {
  const Parsed parsed("void f(sample float sample, in payload P payload, unsigned n);");
  const llvm::ArrayRef<Parameter> parameters = parsed[0].parameters;
  EXPECT_TRUE(parameters[0].type->has(Modifier::Sample));
  EXPECT_EQ(parameters[0].declarator.name.text(), "sample");
  EXPECT_TRUE(parameters[1].type->has(Modifier::Payload));
  EXPECT_EQ(parameters[2].type->name.text(), "uint");
}

TEST(Declarations, KeepTheirBindings) {
  const Parsed parsed("float4 a : COLOR1 : register(ps, C3[1], space2) : packoffset(c1.z) < int ui = 1; > = 0;");
  const Declarator& declarator = parsed[0].declarators[0];
  const Bindings& bindings = *declarator.bindings;
  EXPECT_EQ(bindings.semantics[0].text, "COLOR1");
  EXPECT_EQ(bindings.registers[0].registerClass, 'c');
  EXPECT_EQ(bindings.registers[0].number, 3U);
  EXPECT_EQ(bindings.registers[0].space, 2U);
  EXPECT_EQ(bindings.packOffsets[0].bytes, 24U);
  EXPECT_NE(declarator.initialiser, nullptr);
}

TEST(Declarations, KnowThePackMatrixState) {
  const Parsed parsed("float2x2 a;\n#pragma pack_matrix(row_major)\nfloat2x2 b;");
  EXPECT_EQ(parsed[0].type->packMatrix, MatrixOrder::Unspecified);
  EXPECT_EQ(parsed[1].type->packMatrix, MatrixOrder::RowMajor);
}

TEST(Declarations, CarryTheCommentAboveOrBeside) {
  const Parsed parsed(
      "// Far.\n\n// One.\r\n// Two.\r\nint a;\nint b;  // Beside.\nint c;\n/* Block. */\n[noinline] void f() {}");
  EXPECT_EQ(parsed[0].comment, "// One.\r\n// Two.");
  EXPECT_EQ(parsed[1].comment, "// Beside.");
  EXPECT_EQ(parsed[2].comment, "");
  EXPECT_EQ(parsed[3].comment, "/* Block. */");
}

TEST(Declarations, TakeNoCodeForTheirComment) {
  const Parsed parsed(
      "/* Title. */\nint a;\n// Ends like a block. */\nint b;\n/* One. */ int c; /* Two\n*/\nint d;\n/* Two\nlines. "
      "*/\nint e;");
  EXPECT_EQ(parsed[1].comment, "// Ends like a block. */");
  EXPECT_EQ(parsed[3].comment, "");
  EXPECT_EQ(parsed[4].comment, "/* Two\nlines. */");
}

TEST(Statements, GiveElseToTheNearestIf) {
  const Parsed parsed("void f() { if (a) if (b) x; else if (c) y; else z; }");
  const Stmt& outer = *parsed[0].body->statements[0];
  EXPECT_EQ(outer.otherwise, nullptr);
  EXPECT_EQ(show(*outer.body->otherwise->expr), "c");
  EXPECT_EQ(show(*outer.body->otherwise->otherwise->expr), "z");
}

}  // namespace
}  // namespace hlsl2x::syntax
