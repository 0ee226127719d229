// Questions about accesses to structured and byte-address buffers, on which guardBuffers and the printer must agree.
#pragma once

#include "ir/tree.h"

namespace hlsl2x::msl {

/// A structured or byte-address buffer.
bool hasElements(const ir::Type* type);
/// Whether the node is the subscript of such a buffer.
bool isElement(const ir::Expr* expr);
/// Whether an element of a byte-address buffer is of another type than the words that the buffer is declared with.
bool isReinterpreted(const ir::Expr* element);
/// The variable that an element's buffer is, or is in.
ir::Variable* bufferOf(const ir::Expr* element);

/// Whether the node is an access within one value. What a buffer pointer points to is no part of its holder.
bool selectsPart(const ir::Expr* expr);
/// What an access selects from, or what a write changes, as it is once flattenSequences has run.
ir::Expr* baseOf(const ir::Expr* expr);
/// The element at the start of a chain of accesses, or null.
const ir::Expr* elementIn(const ir::Expr* place);

/// Whether the node is a plain assignment to the whole of an element, of the declared type.
bool storesElement(const ir::Expr* expr);

}  // namespace hlsl2x::msl
