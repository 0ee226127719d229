#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Moves the statements of Sequence nodes out of expressions, and fixes the order of evaluation.
///
/// Only this pass knows about loop conditions, `for` steps, `?:` and `&&`: nothing moves across control flow.
/// An operand is saved first wherever another's side effects could tell the order, so a printer may leave it open.
///
/// Afterwards: no Sequence. A Comma only at the top of a `for` step. A Conditional only of scalars, vectors and
/// matrices. A void expression only as a statement or step. The `setup` of a For is one Expr statement, or Declare
/// statements of one type that is not an array. What a switch case declares, only that case uses.
void flattenSequences(Context& context);
inline constexpr Contract flattenSequencesContract = {.needs = Form::NoAggregateOperations,
                                                      .leaves = Form::NoSequences};

}  // namespace hlsl2x::lower
