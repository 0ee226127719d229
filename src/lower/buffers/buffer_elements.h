// Questions about accesses to structured and byte-address buffers, on which checkBounds and the printers must agree.
#pragma once

#include "ir/tree.h"

namespace hlsl2x::lower {

/// A structured or byte-address buffer.
bool hasElements(const ir::Type* type);
/// Whether the node is the subscript of such a buffer.
bool isElement(const ir::Expr* expr);
/// Whether an element of a byte-address buffer is of another type than the words that the buffer is declared with.
bool isReinterpreted(const ir::Expr* element);
/// Whether the node is a plain assignment to the whole of an element, of the declared type.
bool storesElement(const ir::Expr* expr);

}  // namespace hlsl2x::lower
