// How stage inputs and outputs are declared.
#pragma once

#include "ir/module.h"
#include "target/spirv/assembler.h"

namespace hlsl2x::spirv {

/// The type that Vulkan wants, where it is not the tree's: masks are arrays of one, and inner coverage is a bool.
const ir::Type* declaredType(ir::Module& module, const ir::Variable& varying);

/// Names the variable `id`, and gives it its location or built-in and its interpolation.
void decorateVarying(Assembler& assembler, Id id, const ir::Variable& varying, Stage stage, const Options& options);

/// Whether the built-in can change while a shader of one of these ir::traits::Stages runs.
bool isVolatileBuiltIn(uint32_t builtIn, unsigned stages);

}  // namespace hlsl2x::spirv
