#pragma once

#include "lower/context.h"

namespace hlsl2x::lower {

/// For targets where launching the mesh shaders ends the amplification shader, which DispatchMesh does not.
///
///     DispatchMesh(x, y, z, payload);   =>   meshGroups = uint3(x, y, z); GroupMemoryBarrierWithGroupSync();
///     (at the end of the wrapper)       =>   DispatchMesh(meshGroups.x, meshGroups.y, meshGroups.z, payload);
///
/// A shader without the call launches none, and its payload operand is Absent. With `keepLast`, calls that nothing
/// follows stay where they are.
void deferMeshDispatch(Context& context, bool keepLast);
inline constexpr Contract deferMeshDispatchContract = {.needs = Form::WrappedEntry | Form::NoSequences};

}  // namespace hlsl2x::lower
