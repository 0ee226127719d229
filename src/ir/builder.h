#pragma once

#include <initializer_list>
#include <utility>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/Twine.h>

#include "ir/module.h"

namespace hlsl2x::ir {

using ExprList = llvm::SmallVector<Expr*, 8>;

/// Makes nodes from operands that are already right, and works out their types. It does not diagnose.
class Builder {
 public:
  explicit Builder(Module& target, SourceRange where = {}) : module(target), range(where) {}

  Module& module;
  SourceRange range;  ///< Given to each new node.

  /// Gives later nodes the place of this one.
  Builder& at(const Expr* expr) {
    range = expr->range;
    return *this;
  }

  /// Any node; the caller sets its payload.
  Expr* make(ExprKind kind, const Type* type, llvm::ArrayRef<Expr*> operands = {});
  Expr* absent();
  Expr* error();
  Expr* zero(const Type* type);
  Expr* string(llvm::StringRef text);

  /// These give a Literal, or a Splat of one for a vector or matrix.
  Expr* literal(const Type* type, Scalar value);
  Expr* number(const Type* type, double value);
  Expr* integer(const Type* type, int64_t value);
  Expr* boolean(bool value) { return integer(boolType(), value ? 1 : 0); }
  Expr* i32(int64_t value) { return integer(intType(), value); }
  Expr* u32(int64_t value) { return integer(uintType(), value); }
  Expr* f32(double value) { return number(floatType(), value); }
  /// The literals of a value from `evaluate`.
  Expr* constant(const Type* type, llvm::ArrayRef<Scalar> leaves);

  Expr* use(Variable* variable);
  Expr* member(Expr* base, unsigned field);
  Expr* bitField(Expr* unit, const BitField& field);
  Expr* index(Expr* base, Expr* index);
  Expr* contents(Expr* buffer);
  /// One component gives a scalar. A swizzle of a swizzle is merged, and one that changes nothing is left out.
  Expr* swizzle(Expr* base, llvm::ArrayRef<uint8_t> components);
  /// `count` components from `first` on. Of a long vector, only a single one is a place.
  Expr* slice(Expr* base, unsigned first, unsigned count);
  /// A component, row, element or field: see `partType`. A scalar is its own part.
  Expr* part(Expr* base, unsigned index);

  Expr* unary(UnaryOp op, Expr* operand);
  /// Except in a Comma, a scalar operand is splatted to the other's shape.
  Expr* binary(BinaryOp op, Expr* left, Expr* right);
  Expr* assign(Expr* destination, Expr* value, BinaryOp op = BinaryOp::None);
  Expr* conditional(Expr* condition, Expr* then, Expr* otherwise);

  /// Any conversion that HLSL has between values: of kind, by splat, by truncation, to a base class, or flat.
  /// Returns the operand if it has the type already, and folds literals.
  Expr* convert(Expr* value, const Type* type);
  Expr* convert(Expr* value, ScalarKind kind) { return convert(value, withScalar(value->type, kind)); }
  Expr* bitcast(Expr* value, ScalarKind kind);
  Expr* splat(Expr* scalar, const Type* type);
  /// A single operand that has the type already is returned as it is.
  Expr* construct(const Type* type, llvm::ArrayRef<Expr*> parts);
  /// Constructs a value from `makePart(0)`, `makePart(1)`...
  Expr* constructEach(const Type* type, llvm::function_ref<Expr*(unsigned)> makePart);

  Expr* call(Function* function, llvm::ArrayRef<Expr*> arguments);
  Expr* intrinsic(Intrinsic which, const Type* result, llvm::ArrayRef<Expr*> operands);
  Expr* textureOperation(Intrinsic which, const Type* result, llvm::ArrayRef<std::pair<Tex, Expr*>> operands);
  /// `value` may be null, for a void result. With no statements, gives the value itself.
  Expr* sequence(Block statements, Expr* value);

  Stmt* statement(StmtKind kind, Expr* expr = nullptr);
  Stmt* run(Expr* expr) { return statement(StmtKind::Expr, expr); }
  Stmt* store(Expr* destination, Expr* value) { return run(assign(destination, value)); }
  Stmt* declare(Variable* variable);
  Stmt* branch(Expr* condition, Block then, Block otherwise = {});
  /// `for (int i = 0; i < count; ++i)`, with a body made for the counter.
  Stmt* countedLoop(unsigned count, llvm::function_ref<void(Variable* counter, Block& body)> makeBody);

  /// Declares a local at the end of `block`.
  Variable* local(Block& block, const llvm::Twine& name, const Type* type, Expr* initialiser = nullptr);
  Variable* addParameter(Function* function, const llvm::Twine& name, const Type* type,
                         Direction direction = Direction::In);

  /// Evaluates a value now, into a local named after it, and returns a use of that local. Literals stay as they are.
  Expr* save(Block& block, Expr* value);
  /// Returns an expression that may be cloned and evaluated many times in a row: `value` itself if it is a cheap
  /// access without side effects, and otherwise a local that it is saved in.
  Expr* reusable(Block& block, Expr* value);
  /// Evaluates the indices of an l-value now, and returns one that names the same place however often it is cloned.
  /// With `keepSimpleIndices`, the caller promises that no variable changes meanwhile.
  Expr* pinPlace(Block& block, Expr* place, bool keepSimpleIndices = true);

  /// A deep copy, in which locals that a Sequence declares are new.
  Expr* clone(const Expr* expr);
  /// A copy with new parameters and locals, added to the module.
  Function* clone(const Function* function);
};

/// A name for a temporary that holds this value: that of the variable, field or function it comes from.
llvm::StringRef suggestName(const Expr* value);

}  // namespace hlsl2x::ir
