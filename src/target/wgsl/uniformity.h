#pragma once

#include <llvm/ADT/SetVector.h>

#include "target/wgsl/program.h"

namespace hlsl2x::wgsl {

/// The conditions on which barriers depend and that WGSL's uniformity analysis would doubt, although they are the same
/// in all the threads of a group. If one may really differ, it stops the compile.
///
/// It follows the rules of WGSL's analysis, and beside them tells fields and components apart, follows statics, and
/// knows that threads which read one address of shared memory read one value.
llvm::SetVector<ir::Expr**> findDoubtedConditions(const Program& program);

}  // namespace hlsl2x::wgsl
