#pragma once

#include "target/dxil/container.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {

/// The RDAT part, from which the runtime builds a state object: a library's resources, its functions with what each
/// needs, and its subobjects. Reports a root signature that is wrong. Needs: `finish`.
Part runtimeDataPart(const Program& program);

}  // namespace hlsl2x::dxil
