// The instructions for each intrinsic. A void one gives the id zero.
#pragma once

#include <optional>
#include <string>

#include "target/spirv/function_writer.h"

namespace hlsl2x::spirv {

/// For lower::expandIntrinsics: a body in HLSL for a use that has no instructions here.
std::string missingBody(const ir::Expr& use);

Id writeIntrinsic(FunctionWriter& writer, const ir::Expr& use);
/// A call of a vk::ext_instruction function.
Id writeInlineInstruction(FunctionWriter& writer, const ir::Expr& call);
Id isHelperLane(FunctionWriter& writer);
/// Notes that the function takes derivatives, or returns false if its stage has none.
bool useDerivatives(FunctionWriter& writer);

// The families, each in a file. They give nothing for an intrinsic of another.
std::optional<Id> writeMath(FunctionWriter& writer, const ir::Expr& use);
std::optional<Id> writeTextureOperation(FunctionWriter& writer, const ir::Expr& use);
std::optional<Id> writeSynchronisation(FunctionWriter& writer, const ir::Expr& use);
std::optional<Id> writeWaveOperation(FunctionWriter& writer, const ir::Expr& use);
std::optional<Id> writeRayOperation(FunctionWriter& writer, const ir::Expr& use);

}  // namespace hlsl2x::spirv
