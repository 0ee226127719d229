#pragma once

#include "support/diagnostics.h"

namespace hlsl2x::spirv {

HLSL2X_ERROR(ExtensionNotAllowed, "spirv-extension", "this needs {0}, which is not among the allowed extensions");
HLSL2X_ERROR(VersionTooOld, "spirv-version", "{0} need Vulkan {1} or later (SPIR-V 1.{2})");
HLSL2X_ERROR(NoEquivalent, "spirv-no-equivalent", "Vulkan has no equivalent of {0}");
HLSL2X_ERROR(VariableOffset, "spirv-variable-offset",
             "Vulkan samples only with a constant texel offset; add this one to the coordinate instead");
HLSL2X_ERROR(UnknownImageFormat, "spirv-image-format", "'{0}' is not an image format");
HLSL2X_ERROR(UnsuitableFormat, "spirv-image-format", "the format '{0}' holds another kind of number than a '{1}'");
HLSL2X_ERROR(NoAtomicsInFormat, "spirv-image-format",
             "'{0}' is used with atomics, which need the format '{1}', not '{2}'");
HLSL2X_ERROR(MustBeConstant, "spirv-constant", "this operand is written into the SPIR-V, so it must be a constant");
HLSL2X_ERROR(ConflictingTests, "spirv-conflicting-tests",
             "this contradicts what the shader has already promised about {0}");
HLSL2X_ERROR(TooManyMeshOutputs, "mesh-output-count", "this count is {0}, but the shader has room for {1}");
HLSL2X_ERROR(InvalidInlineSpirv, "spirv-inline", "the validator refuses this module, which has inline SPIR-V: {0}");
HLSL2X_NOTE(TrustInlineSpirv, "if the validator is too old to be right, --trust-inline-spirv or -Vd skips it");
HLSL2X_ERROR(NoSuchNumber, "spirv-inline", "SPIR-V has no {0} numbered {1}");
HLSL2X_WARNING(NotVerified, "spirv-not-verified", "the validator is too old to judge this module: {0}");
HLSL2X_ERROR(NoEntryPoints, "spirv-no-entry",
             "Vulkan takes only modules with entry points, and no function here has a [shader] attribute");
HLSL2X_ERROR(PastLimit, "spirv-limit", "SPIR-V allows at most {0} {1}");
HLSL2X_WARNING(NotOptimised, "spirv-not-optimised",
               "the module is valid but not optimised, since SPIRV-Tools says: {0}");
HLSL2X_ERROR(NotInLegacyGlsl, "legacy-glsl", "{0} has no {1}");
HLSL2X_ERROR(CrossNeedsOneEntry, "spirv-cross-library",
             "SPIRV-Cross translates one entry point at a time, and this is a second");
HLSL2X_ERROR(CrossRefused, "spirv-cross", "SPIRV-Cross cannot translate this shader: {0}");

}  // namespace hlsl2x::spirv
