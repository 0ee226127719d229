// The typed tree: expressions, statements, variables and functions.
//
// Every conversion is explicit. Operands are evaluated from left to right, except that an assignment evaluates its
// value before its destination. A node has one parent, so a pass may edit it in place: copy it with Builder::clone.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "ir/binding.h"
#include "ir/intrinsics.h"
#include "ir/stage_interface.h"
#include "ir/type.h"

namespace hlsl2x::ir {

struct Expr;
struct Function;
struct Stmt;
using Block = std::vector<Stmt*>;

/// A scalar's value. Integers are extended to 64 bits by their sign; floats are doubles, rounded to their kind.
struct Scalar {
  uint64_t bits;

  static Scalar ofInt(int64_t value) { return {static_cast<uint64_t>(value)}; }
  static Scalar ofFloat(double value) { return {std::bit_cast<uint64_t>(value)}; }
  int64_t asInt() const { return static_cast<int64_t>(bits); }
  double asFloat() const { return std::bit_cast<double>(bits); }
  bool operator==(const Scalar&) const = default;
};

enum class Storage : uint8_t {
  Local,
  Parameter,
  Static,  ///< A static global, static member or static local: one for each invocation.
  Groupshared,
  Resource,      ///< A resource or an array of them. Loose uniforms are members of the $Globals resource.
  SpecConstant,  ///< vk::constant_id; the initialiser is its default.
  // Made by wrapEntry.
  Input,
  Output,
  TaskPayload,
  RayPayload,
  IncomingRayPayload,
  CallableData,
  IncomingCallableData,
  HitAttribute,
  HitObjectAttribute,  ///< What a hit object is made with, or gives its attributes to.
};

/// Whether a variable carries data between ray shaders, or from an amplification shader to its mesh shaders.
constexpr bool isPayload(Storage storage) {
  return isOneOf(storage, Storage::TaskPayload, Storage::RayPayload, Storage::IncomingRayPayload, Storage::CallableData,
                 Storage::IncomingCallableData, Storage::HitAttribute, Storage::HitObjectAttribute);
}
constexpr bool isInterface(Storage storage) {
  return isOneOf(storage, Storage::Input, Storage::Output) || isPayload(storage);
}

enum class Direction : uint8_t {
  In,
  Out,
  InOut,
  Reference,  ///< The argument itself, not a copy: `this`, a mesh output, a payload. specialiseCalls removes these.
};

struct Variable {
  llvm::StringRef name;
  const Type* type = nullptr;
  Storage storage = Storage::Local;
  SourceRange range;
  Direction direction = Direction::In;  ///< Of a parameter.
  bool isConst = false;
  bool minPrecision = false;  ///< Was of a min-precision type. Set by extractEntry.
  bool generated = false;     ///< Made by the compiler, so it is the one that is renamed in a clash.
  uint32_t id = 0;            ///< Dense within the module, for side tables.
  /// After extractEntry, a global's is constant (see `evaluate`) or null, and the prologue does the rest.
  Expr* initialiser = nullptr;
  /// What `rememberValue` found: the scalars of a const variable, or none of them if it is no constant.
  std::optional<llvm::ArrayRef<Scalar>> value;
  const Annotations* annotations = &kNoAnnotations;
  Binding* binding = nullptr;          ///< For Storage::Resource.
  Varying* varying = nullptr;          ///< For Storage::Input and Output.
  const Variable* declared = nullptr;  ///< After extractEntry: sema's variable, which no pass changes, if there is one.

  bool isGlobal() const { return storage != Storage::Local && storage != Storage::Parameter; }
};

struct Function {
  llvm::StringRef name;  ///< Qualified, as `Light::shade`, until assignNames. Overloads share it.
  const Type* result = nullptr;
  SourceRange range;
  /// A method's first is `this`, a Reference. Sema moves an entry point's `uniform` parameters to $Globals.
  std::vector<Variable*> parameters;
  Block body;
  bool defined = false;
  bool isMethod = false;
  bool minPrecision = false;  ///< The result was of a min-precision type. Set by extractEntry.
  bool isStaticMember = false;
  /// Another library could link to it: it is not `static` or `inline`, nor a template's, nor defined inside a struct.
  bool hasLinkage = false;
  uint32_t id = 0;  ///< Dense within the module.
  const Annotations* annotations = &kNoAnnotations;
  SourceRange braces;  ///< Of the body of one that sema made.
  /// After extractEntry: sema's function that this is a copy of, or is the wrapper of. Null for one that a pass wrote.
  const Function* declared = nullptr;
};

enum class UnaryOp : uint8_t { Negate, Not, Complement, PreIncrement, PreDecrement, PostIncrement, PostDecrement };

/// Component by component, on two operands of one type, matrices included.
enum class BinaryOp : uint8_t {
  None,  ///< In an Assign that is plain.
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,  ///< Has the sign of the dividend, for floats too.
  ShiftLeft,
  ShiftRight,  ///< Only the low bits of the count matter.
  And,
  Or,
  Xor,  ///< Bitwise; on bools, logic that evaluates both sides.
  Less,
  LessEqual,
  Greater,
  GreaterEqual,
  Equal,
  NotEqual,  ///< Give bools in the operands' shape.
  LogicalAnd,
  LogicalOr,  ///< Short circuit, on scalar bools.
  Comma,      ///< Any types.
};

enum class ExprKind : uint8_t {
  Error,     ///< Stands for something that sema has reported, or for a while for what a pass will fill in.
  Absent,    ///< An optional operand of an intrinsic that is not given.
  Literal,   ///< A scalar or enum `value`.
  String,    ///< `text`
  Zero,      ///< Of any type.
  Variable,  ///< `variable`
  Member,    ///< [struct] and `field`.
  BitField,  ///< [the Member that holds it] and `bits`.
  /// [base, int or uint] for an array, vector, matrix (giving a row), patch or structured buffer. For a byte-address
  /// buffer, the buffer is seen as an array of this node's scalar type.
  Index,
  Texel,          ///< [texture, coordinate, level or Absent, sample or Absent]: `texture[coordinate]` as an l-value.
  Contents,       ///< [constant buffer, texture buffer or buffer pointer]: what it holds.
  Swizzle,        ///< [short vector] and `components`. Until extractEntry the operand may be a scalar.
  MatrixSwizzle,  ///< [matrix] and `components`, each row * 4 + column.
  Unary,          ///< [operand] and `unary`.
  Binary,         ///< [left, right] and `binary`.
  /// [destination, value] and `binary`. In a compound one the value has the type in which the operation is done;
  /// until expandAggregates, that may differ from the destination's. The result is the destination's new value.
  Assign,
  Conditional,  ///< [bool, then, otherwise]: evaluates only one arm.
  Convert,      ///< [operand] of the same shape.
  Splat,        ///< [scalar] into a vector or matrix of its kind.
  /// An array or struct from its parts. A vector from scalars and vectors of its kind. A matrix from its rows or,
  /// until lowerMatrices, from all its scalars.
  Construct,
  /// A flat cast or initialiser list: the leaves of all the operands, in order, each converted to the result's leaf.
  /// Spare leaves are dropped. A single scalar operand fills every leaf.
  Flatten,
  /// `function`. An In argument has the parameter's type. The others are l-values (a Reference may be a value), and
  /// until copyOutArguments an Out or InOut one may be of any type that Builder::convert takes.
  Call,
  Intrinsic,  ///< `intrinsic`; see intrinsics.def.
  Sequence,   ///< `statements`, then [value]; no operand if void. The statements do not jump out, except by Discard.
};

struct Expr {
  ExprKind kind = ExprKind::Error;
  bool rowMajor = false;      ///< For RawLoad and RawStore.
  bool inBounds = false;      ///< For the Index of a buffer: a pass has put it behind a test.
  bool minPrecision = false;  ///< The value was of a min-precision type. Set by extractEntry.
  union {
    UnaryOp unary;
    BinaryOp binary;
    Intrinsic intrinsic = {};
  };
  SourceRange range;
  const Type* type = nullptr;
  llvm::MutableArrayRef<Expr*> operands;
  union {
    Scalar value = {};
    const llvm::StringRef* text;
    Variable* variable;
    Function* function;
    Block* statements;
    uint32_t field;
    std::array<uint8_t, 4> components;  ///< As many as the type has.
    struct {
      uint8_t offset, width;
    } bits;
  };

  bool is(ExprKind wanted) const { return kind == wanted; }
  bool is(Intrinsic wanted) const { return kind == ExprKind::Intrinsic && intrinsic == wanted; }
  bool is(Family wanted) const { return kind == ExprKind::Intrinsic && isIn(intrinsic, wanted); }
  bool is(BinaryOp wanted) const { return kind == ExprKind::Binary && binary == wanted; }
  Expr*& operand(unsigned index) const { return operands[index]; }
  Expr*& operand(Tex which) const { return operands[static_cast<unsigned>(which)]; }
  /// The operand, or null if it is Absent.
  template <typename Which>
  Expr* given(Which which) const {
    return operand(which)->is(ExprKind::Absent) ? nullptr : operand(which);
  }
};

enum class StmtKind : uint8_t {
  Block,    ///< `body`, in a scope of its own.
  Expr,     ///< `expr`
  Declare,  ///< `variable`, with its initialiser if it has one.
  If,       ///< `expr`, `body` and `otherwise`.
  /// `setup`, `expr` (null is true), `step` (may be null) and `body`. What `setup` declares is not used after the loop.
  For,
  While,    ///< `expr` and `body`.
  DoWhile,  ///< `body` and `expr`.
  Switch,   ///< `expr`, an integer, and `cases`, which fall through.
  Break,
  Continue,
  Return,   ///< `expr` may be null.
  Discard,  ///< The lane goes on as a helper, so that its neighbours' derivatives hold.
};

enum class ControlHint : uint8_t { None, Unroll, Loop, Branch, Flatten };

struct SwitchCase {
  std::vector<Scalar> labels;  ///< Of the selector's type.
  bool isDefault = false;
  Block body;
};

struct Stmt {
  StmtKind kind = StmtKind::Block;
  ControlHint hint = ControlHint::None;
  uint32_t unrollCount = 0;  ///< The N of [unroll(N)].
  SourceRange range;
  Expr* expr = nullptr;
  Expr* step = nullptr;
  Variable* variable = nullptr;
  Block setup, body, otherwise;
  std::vector<SwitchCase> cases;

  bool is(StmtKind wanted) const { return kind == wanted; }
  bool isLoop() const { return is(StmtKind::For) || is(StmtKind::While) || is(StmtKind::DoWhile); }
};

}  // namespace hlsl2x::ir
