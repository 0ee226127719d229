#pragma once

#include "lower/context.h"
#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

/// For a stage that is compiled alone. If earlier stages in its source write all of its inputs, it is an error that
/// none packs them into the same registers, since Direct3D would refuse to create the pipeline.
void checkEarlierStages(lower::Context& context, const ir::EntryPoint& entry, const Signature& inputs);

}  // namespace hlsl2x::dxil
