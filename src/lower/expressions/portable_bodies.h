#pragma once

#include <string>

#include "ir/module.h"

namespace hlsl2x::lower {

/// The body of an intrinsic that no target has in Direct3D's form, or nothing. See BodyChooser for the notation.
std::string portableBody(const ir::Expr& use, const ir::Module& module);

}  // namespace hlsl2x::lower
