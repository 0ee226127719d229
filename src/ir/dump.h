#pragma once

#include <string>

#include "ir/module.h"

namespace hlsl2x::ir {

/// The tree as indented text, for `--dump-ast` and for debugging passes.
std::string dump(const Module& module);
std::string dump(const Expr* expr);

}  // namespace hlsl2x::ir
