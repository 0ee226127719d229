// The parts of the compiler that a build can leave out. Code that calls into one stands under `if constexpr`.
#pragma once

#include "support/diagnostics.h"

namespace hlsl2x {

#ifdef HLSL2X_WITHOUT_DXIL
inline constexpr bool kHasDxil = false;
#else
inline constexpr bool kHasDxil = true;
#endif
#ifdef HLSL2X_WITHOUT_GLSLANG
inline constexpr bool kHasGlslang = false;
#else
inline constexpr bool kHasGlslang = true;
#endif
#ifdef HLSL2X_WITHOUT_SPIRV_CROSS
inline constexpr bool kHasSpirvCross = false;
#else
inline constexpr bool kHasSpirvCross = true;
#endif
#ifdef HLSL2X_WITHOUT_SPIRV_TOOLS
inline constexpr bool kHasSpirvTools = false;
#else
inline constexpr bool kHasSpirvTools = true;
#endif

HLSL2X_ERROR(LeftOut, "left-out", "{0}, which this build of hlsl2x leaves out; configure it with -D{1}=ON");

}  // namespace hlsl2x
