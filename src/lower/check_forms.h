#pragma once

#include <string>

#include <llvm/ADT/StringRef.h>

#include "ir/module.h"

namespace hlsl2x::lower {

/// Raises an internal error if the tree lacks one of `module.forms`. `after` names the last pass.
void checkForms(ir::Module& module, llvm::StringRef after);

/// As in "NoSequences, Named".
std::string namesOf(ir::Form forms);

}  // namespace hlsl2x::lower
