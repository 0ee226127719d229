#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "ir/builder.h"
#include "lower/context.h"

namespace hlsl2x::lower {

/// Spells out HLSL's copy-in/copy-out, for targets that only have references.
///
///     bump(v.zx);   =>   (float2 pair = v.zx; bump(pair); v.zx = pair)
///
/// A local that the call names only once is passed as it is, and so is a field or array element of one: no callee can
/// see the difference. Such a place, and a method's object, is read after all the other arguments.
///
/// Afterwards: each Out and InOut argument is such a place, of the parameter's type, and never a vector's component or
/// a matrix's row.
void copyOutArguments(Context& context);
inline constexpr Contract copyOutArgumentsContract = {
    .needs = Form::MachineTypes, .leaves = Form::PlainOutArguments, .undoes = Form::NoSequences};
/// The same for one call, whose result may be unused. `alsoCopies` may choose more arguments.
void copyOutArgumentsOf(ir::Builder& b, ir::Expr*& call, bool used,
                        llvm::function_ref<bool(const ir::Expr*)> alsoCopies = nullptr);

}  // namespace hlsl2x::lower
