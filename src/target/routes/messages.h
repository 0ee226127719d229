#pragma once

#include "support/diagnostics.h"

namespace hlsl2x::routes {

HLSL2X_ERROR(InvalidInlineSpirv, "spirv-inline", "the validator refuses this module, which has inline SPIR-V: {0}");
HLSL2X_NOTE(TrustInlineSpirv, "if the validator is too old to be right, --trust-inline-spirv or -Vd skips it");
HLSL2X_NOTE(TrustUnchecked, "--trust-inline-spirv or -Vd takes it unchecked");
HLSL2X_WARNING(NotVerified, "spirv-not-verified", "the validator is too old to judge this module: {0}");
HLSL2X_WARNING(NotOptimised, "spirv-not-optimised",
               "the module is valid but not optimised, since SPIRV-Tools says: {0}");
HLSL2X_ERROR(NoVariablesThroughGlslang, "wrong-route", "the HLSL's variables cannot be described through glslang");
HLSL2X_ERROR(NotInLegacyGlsl, "legacy-glsl", "{0} has no {1}");
HLSL2X_ERROR(CrossNeedsOneEntry, "spirv-cross-library",
             "SPIRV-Cross translates one entry point at a time, and this is a second");
HLSL2X_ERROR(CrossRefused, "spirv-cross", "SPIRV-Cross cannot translate this shader: {0}");

}  // namespace hlsl2x::routes
