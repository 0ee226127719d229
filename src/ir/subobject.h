#pragma once

#include <cstdint>

#include "ir/annotations.h"

namespace hlsl2x::ir {

/// A part of a ray-tracing pipeline that a library declares, such as `TriangleHitGroup group = {"", "hit"};`.
struct Subobject {
  enum class Kind : uint8_t {
    StateObjectConfig,    ///< Flags.
    GlobalRootSignature,  ///< Its text.
    LocalRootSignature,   ///< Its text.
    Association,          ///< A subobject's name, and the names of exports with semicolons between them.
    ShaderConfig,         ///< The largest payload and attributes, in bytes.
    PipelineConfig,       ///< The depth of recursion.
    PipelineConfig1,      ///< The depth of recursion, and flags.
    TriangleHitGroup,     ///< The names of an any-hit and a closest-hit shader.
    ProceduralHitGroup,   ///< Those two, and that of an intersection shader.
  };

  Kind kind = Kind::StateObjectConfig;
  llvm::StringRef name;
  llvm::ArrayRef<AttributeArgument> values;
};

}  // namespace hlsl2x::ir
