// Expressions. A result is never null; one that failed has the error type, and causes no further messages.
#pragma once

#include "sema/context.h"

namespace hlsl2x::sema {

/// The result may still have a literal type: convert or settle it.
ir::Expr* analyseExpr(Context& cx, const syntax::Expr& expr);
/// For a value that is thrown away.
ir::Expr* discardValue(Context& cx, ir::Expr* value);
/// The value that a name stands for.
ir::Expr* analyseName(Context& cx, const syntax::Name& name);
ir::Expr* useSymbol(Context& cx, Symbol& symbol, SourceRange where);
/// A string as an array of the codes of its characters, with a zero at the end. Any other value stays as it is.
ir::Expr* charactersOf(Context& cx, ir::Expr* value);
/// A void expression that does nothing.
ir::Expr* nothing(Context& cx, SourceRange where);
const syntax::Expr& withoutParentheses(const syntax::Expr& expr);

/// The value of a constant integer, bool or enum.
std::optional<int64_t> knownInteger(const ir::Expr* value);
/// Reports an expression that is not an integer constant, calling it `what`.
std::optional<int64_t> constantInteger(Context& cx, ir::Expr* value, llvm::StringRef what);
std::optional<int64_t> constantInteger(Context& cx, const syntax::Expr& expr, llvm::StringRef what);
/// The same, for one that must also fit a uint.
std::optional<uint32_t> constantUnsigned(Context& cx, const syntax::Expr& expr, llvm::StringRef what);

// In spelling.cpp.

/// The source of `function(arguments)`, or nothing if an argument is of a kind that cannot be written out.
std::string spellAsCall(llvm::StringRef function, syntax::List<syntax::Expr> arguments);

// In operators.cpp.

ir::Expr* analyseUnary(Context& cx, const syntax::Expr& expr);
ir::Expr* analyseBinary(Context& cx, const syntax::Expr& expr);
ir::Expr* analyseAssignment(Context& cx, const syntax::Expr& expr);
ir::Expr* analyseConditional(Context& cx, const syntax::Expr& expr);

// In access.cpp.

ir::Expr* analyseMember(Context& cx, const syntax::Expr& expr);
ir::Expr* selectMember(Context& cx, ir::Expr* object, const syntax::Expr& member);
/// DXC lets a constant index be out of range in `list[i].member`, and so does `beforeMember`.
ir::Expr* analyseIndex(Context& cx, const syntax::Expr& expr, bool beforeMember = false);
ir::Expr* selectField(Context& cx, ir::Expr* object, const Symbol& field, SourceRange where);
/// The scope in which `object.name` is searched, or null after an error.
Scope* memberScope(Context& cx, const ir::Type* type, const syntax::Name& name);
/// The part of a struct that is this base class, or the struct itself.
ir::Expr* selectBase(Context& cx, ir::Expr* object, const ir::Type* base);

// In places.cpp.

/// `++x` and `x = y` name `x` itself. Moves such operations into `before`, and gives the place that they changed.
ir::Expr* placeAfterEffects(Context& cx, ir::Expr* expr, ir::Block& before);
/// Whether a cast to this type names the first part of a place, in a way that no access in the tree can.
bool isPartialView(const ir::Type* place, const ir::Type* view);
/// Stores a value of such a type. Both expressions must be cheap to repeat.
void storeThroughView(Context& cx, const ir::Expr* place, const ir::Expr* value, ir::Block& block);
bool repeatsComponent(const ir::Expr* swizzle);
bool isWritable(const Context& cx, const ir::Expr* place);
/// DXC does not check the `out` and `inout` arguments of a method for const. Gives a place that the method may write.
ir::Expr* unlockForMethod(Context& cx, ir::Expr* argument, ir::Block& before);
/// Reports a place that cannot be written, and otherwise notes that it is.
bool requireWritable(Context& cx, const ir::Expr* place, SourceRange where);

// In initialisers.cpp.

/// `type(arguments)`
ir::Expr* construct(Context& cx, const ir::Type* type, llvm::MutableArrayRef<ir::Expr*> arguments, SourceRange where);
/// The value of an expression or list as this type. An array without a size gets one, so use the result's type.
ir::Expr* analyseInitialiser(Context& cx, const syntax::Expr& initialiser, const ir::Type* type);

}  // namespace hlsl2x::sema
