#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// Which varyings get a Varying::linkName.
enum class LinkNames : uint8_t { None, Unlocated, All };

struct WrapOptions {
  /// Keeps Direct3D's signature. There is one variable for each semantic, unused ones too, of the declared type (bool,
  /// matrix or array included), with no location. Nothing is merged, split or corrected, InterfaceOptions are ignored,
  /// a hull shader keeps two wrappers, and AttributeAtVertex stays an intrinsic.
  bool direct3DSignature = false;
  /// Splits arrays and matrices into a variable for each location under Convention::Dxc too.
  bool onlyVectors = false;
  /// Whether the target matches varyings by a name made of the semantic, rather than by location.
  bool linksByName = false;
  /// `Unlocated` leaves out those whose location the source or an option gives.
  LinkNames linkNames = LinkNames::None;
  /// Whether the target's VertexId and InstanceId count the draw's base. If so, and InterfaceOptions asks for
  /// Direct3D's meaning, the wrapper subtracts a StartVertexLocation or StartInstanceLocation input.
  bool vertexIdCountsBase = true;
  bool instanceIdCountsBase = true;
};

/// Gives each entry point a `void()` wrapper that reads Input variables, calls the user's function, and writes Output
/// variables. The wrapper is named `main`; the target may rename it.
///
///     Out vs(In input);   =>   void main() { In input; input.uv = in_uv; Out output = vs(input); out_uv = output.uv; }
///
/// Unless Direct3D's signature is kept:
/// - A system value has one variable for each direction, of the type listed at ir::SystemValue, and no location. All
///   clip distances share one array, and so do all cull distances. Targets and Barycentrics have a variable each.
///   An SV_ name that means nothing at its place, such as SV_Position on a vertex input, is a user semantic.
/// - A user semantic or Target has a location. It is a scalar or vector, never bool; under Convention::Dxc without
///   `onlyVectors`, it may also be a float matrix (a location for each row) or an array.
/// - An input that the shader never reads keeps its location but is left out, unless InterfaceOptions keeps it.
/// - `interpolation` is the source's, and `flat` is also set on integer and double pixel inputs.
/// - A PerVertex variable, and a mesh shader's PerPrimitive one, has one more array around that type. A hull shader's
///   is `outputControlPoints` long; a mesh shader's `maxVertices` or `maxPrimitives`.
/// - The wrapper applies link::Coordinates, direct3DPositionW (taking the input's w to be 1/w) and the bases, and adds
///   a point size if link::writesPointSize.
/// - A hull shader has one wrapper: each invocation writes its control point, then comes a Barrier with no memory
///   flags and kGroupSync, and invocation 0 runs the patch constant function. `patchConstantFunction` is null.
/// - After lowerStageOperations, a pixel input that GetAttributeAtVertex reads is a PerVertex array of three.
///
/// In every case:
/// - In a program, what passes between two stages is declared alike in both, as their link::Boundary says: each user
///   semantic as a scalar or vector. With Direct3D's signature, the reader also lists all that it does not read.
/// - A variable's `range` and `annotations` are those of the parameter, field or function that carries its semantic.
/// - A vertex shader has a ClipDistance output for each of its clip planes, after those that it declares.
/// - A geometry shader has Output variables for each stream. lowerStageOperations stores them before each EmitVertex.
/// - A mesh shader's payload is a TaskPayload variable. In an amplification shader, a groupshared variable given to
///   DispatchMesh becomes the TaskPayload variable; any other payload is copied into one.
/// - A ray shader's parameters are IncomingRayPayload, IncomingCallableData and HitAttribute variables. TraceRay,
///   CallShader and ReportHit copy through a RayPayload, CallableData or HitAttribute variable, one for each type.
/// - The parameters and the result of a function that a library exports are IncomingCallableData variables.
/// - `EntryPoint::interface` lists all of these. In a library, each entry point has its own Input and Output variables.
void wrapEntry(Context& context, const WrapOptions& options);
inline constexpr Contract wrapEntryContract = {
    .needs = Form::MachineTypes, .leaves = Form::WrappedEntry, .undoes = Form::Pruned};

}  // namespace hlsl2x::lower
