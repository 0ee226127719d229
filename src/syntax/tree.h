// The syntax tree: the source as written, after preprocessing, with no names resolved. Nodes live in the unit's arena
// and never change, so a template's tree can be analysed once for each instantiation.
//
// The parser tracks scopes only to tell types from values. Where it cannot know, it goes by what follows the name, so
// sema may meet a Type whose name is unknown or a value, and a Name expression (also as a callee) that is a type.
// Pointers, references, lambdas, constructors and the like are reported by the parser and left out.
#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "support/source_location.h"
#include "syntax/identifier.h"

namespace hlsl2x::syntax {

struct Decl;
struct Expr;
struct Stmt;
struct Type;

template <typename Node>
using List = llvm::ArrayRef<const Node*>;

/// Exactly one of the two is set.
struct TemplateArgument {
  const Type* type = nullptr;
  const Expr* value = nullptr;
};

struct NamePart {
  const Identifier* identifier = nullptr;  ///< An operator's is spelled without spaces: see `operatorName`.
  SourceLocation location;
  bool hasArguments = false;  ///< `<...>` follows, perhaps empty.
  bool hasKeyword = false;    ///< `typename` stands before it if it is the first part, or else `template`.
  llvm::ArrayRef<TemplateArgument> arguments;
};

/// `x`, `ns::x`, `::x`, `Pair<int>::first`.
struct Name {
  llvm::ArrayRef<NamePart> parts;  ///< Empty where a name is optional and missing.
  bool global = false;             ///< Starts with `::`.

  bool empty() const { return parts.empty(); }
  bool isQualified() const { return global || parts.size() > 1; }
  const NamePart& last() const { return parts.back(); }
  const Identifier* identifier() const { return empty() ? nullptr : last().identifier; }
  llvm::StringRef text() const { return empty() ? llvm::StringRef() : last().identifier->text; }
  SourceRange range() const { return empty() ? SourceRange() : SourceRange(parts.front().location, last().location); }
};

/// `[name(arguments)]` or `[[scope::name(arguments)]]`.
struct Attribute {
  llvm::StringRef scope;  ///< "vk", or empty.
  llvm::StringRef name;   ///< In the source's letter case.
  List<Expr> arguments;
  SourceRange range;
};

enum class Modifier : uint8_t {
  Const,
  Static,
  Extern,
  Uniform,
  Volatile,
  Inline,
  Export,
  Constexpr,
  Groupshared,
  Shared,
  Precise,
  GloballyCoherent,
  ReorderCoherent,
  RowMajor,
  ColumnMajor,
  Snorm,
  Unorm,
  Unsigned,  ///< Before a type. Alone, `unsigned` is given the name `uint`.
  Signed,
  In,
  Out,
  InOut,
  Linear,
  Centroid,
  NoInterpolation,
  NoPerspective,
  Sample,
  Center,
  Point,
  Line,
  Triangle,
  LineAdj,
  TriangleAdj,
  Vertices,
  Indices,
  Primitives,
  Payload,
  Typedef,  ///< Only in a DeclKind::Typedef.
};
llvm::StringRef spellingOf(Modifier modifier);

struct WrittenModifier {
  Modifier modifier;
  SourceLocation location;
};

enum class TypeKind : uint8_t {
  Error,     ///< Already reported.
  Named,     ///< `name`. Built-in types too, `void` and `float` included: see Identifier::builtin.
  Defined,   ///< `definition`, a Struct or Enum written in place: `struct { float x; } a, b;`
  Decltype,  ///< `operand`
  Auto,
};

/// What stands before a name in `struct S` or `enum E`.
enum class TypeKeyword : uint8_t { None, Struct, Enum };

enum class MatrixOrder : uint8_t { Unspecified, RowMajor, ColumnMajor };

/// A type with every modifier written before or after it. Sema checks that each belongs there.
struct Type {
  TypeKind kind = TypeKind::Error;
  MatrixOrder packMatrix = MatrixOrder::Unspecified;  ///< The state of `#pragma pack_matrix` here.
  TypeKeyword keyword = TypeKeyword::None;
  SourceRange range;
  uint64_t modifierMask = 0;
  llvm::ArrayRef<WrittenModifier> modifiers;  ///< In order, repeats included.
  Name name;
  const Decl* definition = nullptr;
  const Expr* operand = nullptr;
  /// Only where there is no declarator: `(float[2][3])x`, template arguments, `sizeof` and `using`. Null is `[]`.
  List<Expr> dimensions;

  bool has(Modifier modifier) const { return (modifierMask >> static_cast<unsigned>(modifier) & 1) != 0; }
};

enum class Operator : uint8_t {
  None,  ///< In an Assign that is plain.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,
  LogicalAnd,
  LogicalOr,
  Comma,
  Plus,
  Negate,
  Not,
  Complement,
  PreIncrement,
  PreDecrement,
  PostIncrement,
  PostDecrement,
  Call,
  Subscript,  ///< These two are only for `operatorName`.
};
/// "+", "<<", "()"...
llvm::StringRef spellingOf(Operator op);
/// The name of the function that overloads it: "operator+", "operator[]".
llvm::StringRef operatorName(Operator op);

/// For integers `l` is Long and `ll` LongLong; for floats `l` is Long.
enum class Suffix : uint8_t { None, Unsigned, Long, UnsignedLong, LongLong, UnsignedLongLong, Half, Float };

enum class ExprKind : uint8_t {
  Error,        ///< Already reported.
  Integer,      ///< `integer`, `suffix` and `decimal`. A character literal is one too.
  Float,        ///< `real` and `suffix`. With `f` it is already rounded to a float.
  Bool,         ///< `integer`
  String,       ///< `text`: adjacent literals joined, escapes decoded.
  Name,         ///< `name`
  This,         ///<
  Parentheses,  ///< [inner]
  Member,       ///< [object] and `name`: `a.b`, `a.Base::f`, `a.Load<T>`.
  Index,        ///< [base, index]
  Call,         ///< [callee, arguments...]
  Construct,    ///< [arguments...] and `type`: `float3(1, 2, 3)`.
  Cast,         ///< [operand] and `type`; also `static_cast`.
  Unary,        ///< [operand] and `op`.
  Binary,       ///< [left, right] and `op`.
  Assign,       ///< [destination, value] and `op`.
  Conditional,  ///< [condition, then, otherwise]
  List,         ///< [items...]: `{1, 2}`, as an initialiser or inside another list.
  SizeOf,       ///< [operand], or no operand and `type`.
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  Operator op = Operator::None;
  Suffix suffix = Suffix::None;
  bool decimal = true;      ///< Not octal, hexadecimal or binary.
  SourceLocation location;  ///< Where a message points: the operator, the member's name, or else the start.
  SourceRange range;
  uint32_t height = 0;  ///< Of the tree below it, which has a limit.
  List<Expr> operands;
  union {
    uint64_t integer = 0;
    double real;
    const llvm::StringRef* text;
    const Name* name;
    const Type* type;
  };

  bool is(ExprKind wanted) const { return kind == wanted; }
};

enum class StmtKind : uint8_t {
  Empty,
  Block,        ///< `statements`
  Expr,         ///< `expr`
  Declaration,  ///< `declaration`, which holds the attributes.
  If,           ///< The condition, `body` and `otherwise` (may be null).
  For,      ///< `setup` (an Empty, Expr or Declaration), the condition (may be missing), `step` (may be null), `body`.
  While,    ///< The condition and `body`.
  DoWhile,  ///< `body` and `expr`.
  Switch,   ///< The condition and `body`.
  /// `expr`. A label is a statement of its own in a Block, before the one that it labels, but perhaps in no `switch`.
  Case,
  Default,
  Break,
  Continue,
  Return,  ///< `expr` may be null.
  Discard,
};

/// A condition is `expr`, or else `declaration`: one variable with an initialiser.
struct Stmt {
  StmtKind kind = StmtKind::Empty;
  SourceRange range;
  llvm::ArrayRef<Attribute> attributes;
  const Expr* expr = nullptr;
  const Expr* step = nullptr;
  const Decl* declaration = nullptr;
  const Stmt* setup = nullptr;
  const Stmt* body = nullptr;
  const Stmt* otherwise = nullptr;
  List<Stmt> statements;

  bool is(StmtKind wanted) const { return kind == wanted; }
};

/// `register(ps, t3[1], space2)`. The parser has checked the spelling of each part.
struct Register {
  llvm::StringRef profile;  ///< Usually empty.
  char registerClass = 0;   ///< b, t, s, u, c or i, in lower case; 0 if only a space is given.
  uint32_t number = 0;
  const Expr* offset = nullptr;  ///< To be added to the number.
  std::optional<uint32_t> space;
  SourceRange range;
};

struct PackOffset {
  uint32_t bytes = 0;  ///< `c1.y` is 20.
  SourceRange range;
};

struct Semantic {
  llvm::StringRef text;
  SourceLocation location;
};

/// `: read(caller, miss)` or `: write(...)` on a field of a ray payload.
struct PayloadAccess {
  bool write = false;
  llvm::ArrayRef<llvm::StringRef> stages;
  SourceRange range;
};

/// What follows a name: attributes, and the rest after colons. Each list is in order, repeats included.
struct Bindings {
  llvm::ArrayRef<Attribute> attributes;
  llvm::ArrayRef<Semantic> semantics;
  llvm::ArrayRef<Register> registers;
  llvm::ArrayRef<PackOffset> packOffsets;
  llvm::ArrayRef<PayloadAccess> payloadAccesses;
};
inline constexpr Bindings kNoBindings;

/// One name that a declaration introduces.
struct Declarator {
  /// Qualified for a member defined out of line; with arguments for a specialisation; empty if it has none.
  Name name;
  SourceLocation location;  ///< Of the name, or of where it would be.
  List<Expr> dimensions;    ///< Outermost first. Null is `[]`.
  const Bindings* bindings = &kNoBindings;
  const Expr* bitWidth = nullptr;
  const Expr* initialiser = nullptr;  ///< Also a default argument, or an enumerator's value.
};

struct Parameter {
  llvm::ArrayRef<Attribute> attributes;
  const Type* type = nullptr;
  Declarator declarator;
};

struct TemplateParameter {
  const Identifier* name = nullptr;  ///< May be null.
  SourceLocation location;
  const Type* type = nullptr;  ///< Of a value parameter; null for a type parameter.
  TemplateArgument fallback;   ///< The default, if either part is set.
};

/// `template <...>`; with no parameters for a full specialisation.
struct TemplateHeader {
  llvm::ArrayRef<TemplateParameter> parameters;
  SourceLocation location;
};

enum class DeclKind : uint8_t {
  Variables,  ///< `type` and `declarators`: globals, locals, fields and buffer members.
  Typedef,    ///< `type` and `declarators`; also `using A = T`.
  /// `type` (the result, also if trailing), `declarator`, `parameters` and `body` (null for a prototype).
  /// The declarator has the result's semantic and dimensions. `(void)` gives no parameters. A conversion function is
  /// named "operator" and has its target as `type`.
  Function,
  Struct,  ///< `declarator.name`, `bases` and, if `isDefinition`, `members`. Also `class` and `interface`.
  /// `declarator.name`, `isScoped`, the underlying `type` (may be null) and, if `isDefinition`, the enumerators as
  /// `declarators`.
  Enum,
  Buffer,          ///< `declarator` (name and registers), `isTextureBuffer` and `members`.
  Namespace,       ///< `declarator.name` (one part, or none) and `members`.
  UsingNamespace,  ///< `declarator.name`
  UsingName,       ///< `declarator.name`: `using ns::f`.
  StaticAssert,    ///< `condition` and `message`.
};

struct Decl {
  DeclKind kind = DeclKind::Variables;
  bool isDefinition = false;
  bool isScoped = false;
  bool isTextureBuffer = false;
  bool isInterface = false;
  bool isClass = false;
  bool isConstMethod = false;
  bool hasDecltype = false;  ///< Among a function's parameters or after them, where it may name one.
  /// `template float f<float>(float);`: an explicit instantiation, which declares nothing new.
  bool isInstantiation = false;
  SourceRange range;
  /// The comment just above, or else beside, the declaration, with its markers. Not set for locals.
  llvm::StringRef comment;
  llvm::ArrayRef<Attribute> attributes;
  /// Outermost first. There are several only for a member template of a template, defined out of line.
  llvm::ArrayRef<TemplateHeader> templates;

  const Type* type = nullptr;
  Declarator declarator;
  llvm::ArrayRef<Declarator> declarators;
  llvm::ArrayRef<Parameter> parameters;
  const Stmt* body = nullptr;
  List<Type> bases;
  List<Decl> members;
  const Expr* condition = nullptr;
  llvm::StringRef message;

  bool is(DeclKind wanted) const { return kind == wanted; }
};

}  // namespace hlsl2x::syntax
