// Small rewrites that several passes share.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/builder.h"

namespace hlsl2x::lower {

/// Makes each operand fit to be cloned and evaluated in any order, saving in `setup` those that are not.
void makeReusable(ir::Builder& b, ir::Block& setup, llvm::MutableArrayRef<ir::Expr*> operands);

/// The value, saved in `setup` if it is a long chain of accesses. Whoever takes nested structs apart repeats the chain
/// for each part, which would otherwise cost the square of their depth.
ir::Expr* shortened(ir::Builder& b, ir::Block& setup, ir::Expr* value);

/// For an Index whose base has come to be its own only element: the base, after any side effects of the index.
ir::Expr* withoutIndex(ir::Builder& b, ir::Expr* subscript);

/// For an Index of a Swizzle: `v.zy[i]` becomes `v[int2(2, 1)[i]]`.
void indexThroughSwizzle(ir::Builder& b, ir::Expr& element);

/// Restates a compound assignment, increment or decrement as a plain assignment, and returns the replacement.
/// `finishOperation` may replace the Binary node that this makes.
ir::Expr* expandUpdate(ir::Builder& b, ir::Expr* update, bool used,
                       llvm::function_ref<void(ir::Expr*&)> finishOperation);

/// Makes a store of the whole of a place that cannot be assigned to. The place may be cloned.
using StoreMaker = llvm::function_ref<ir::Expr*(ir::Expr* place, ir::Expr* value)>;

/// Restates an assignment or increment whose destination is `special` or a part of it, so that `special` is only read,
/// and written whole through `makeStore`.
ir::Expr* storeThrough(ir::Builder& b, ir::Expr* write, ir::Expr* special, bool used, StoreMaker makeStore);

/// A chain of `?:` as one of `else if`.
ir::Expr* asStatements(ir::Builder& b, ir::Expr* chain);

/// Restates an assignment to a Swizzle as one to each of its components.
ir::Expr* storeEachComponent(ir::Builder& b, ir::Expr* store, bool used);

/// Takes the Status off a texture operation, for a target whose texels are all mapped. Returns `texel`, which holds the
/// operation or stands for it, with a store of that status after it.
ir::Expr* withStatusMapped(ir::Builder& b, ir::Expr& operation, ir::Expr* texel);

/// The outermost node of this kind in a chain of accesses, or null.
ir::Expr* findAccess(ir::Expr* place, ir::ExprKind kind);

}  // namespace hlsl2x::lower
