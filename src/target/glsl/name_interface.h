#pragma once

#include "lower/context.h"

namespace hlsl2x::glsl {

struct Dialect;

/// On OpenGL, the uniform that a vertex shader takes the draw's first vertex from.
inline constexpr llvm::StringLiteral kFirstVertexUniform = "hlsl_firstVertex";

/// Names what OpenGL matches between the stages of a program. Varyings get the names by which they link. Resources get
/// names that no other stage has, since uniforms of one name would have to be declared alike and share a unit:
///
///     albedo, cbuffer Frame { viewProjection }   =>   albedo_vs, uniform Frame_vs { viewProjection } Frame
///
/// assignNames follows, and keeps these names.
void nameInterface(lower::Context& context, const Dialect& dialect);
inline constexpr lower::Contract nameInterfaceContract = {.needs = ir::Form::Pruned | ir::Form::Bound};

/// Whether a stage's resources carry its name. Pixel and compute shaders keep the source's.
bool marksResources(Stage stage, const Dialect& dialect);

/// Whether the variable is read from kFirstVertexUniform, to which gl_BaseVertex is added where there is one.
bool isFirstVertex(const ir::Variable& variable, const Dialect& dialect, const Options& options);

/// A stage that is compiled alone may meet a geometry shader, whose input and output can share a name only as members
/// of blocks. So each varying that links by name is then the one member of a block.
bool isInOwnBlock(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect);
/// Whether there is such a block for each vertex. Other blocks have no name of their own.
bool isInBlockArray(const ir::Variable& variable, const ir::EntryPoint& entry, const Dialect& dialect);

}  // namespace hlsl2x::glsl
