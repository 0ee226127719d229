#pragma once

#include "support/diagnostics.h"

namespace hlsl2x::vulkan {

HLSL2X_ERROR(ExtensionNotAllowed, "spirv-extension", "this needs {0}, which is not among the allowed extensions");
HLSL2X_ERROR(VersionTooOld, "spirv-version", "{0} need Vulkan {1} or later (SPIR-V 1.{2})");
HLSL2X_ERROR(UnknownImageFormat, "spirv-image-format", "'{0}' is not an image format");
HLSL2X_ERROR(UnsuitableFormat, "spirv-image-format", "the format '{0}' holds another kind of number than a '{1}'");
HLSL2X_ERROR(NoAtomicsInFormat, "spirv-image-format",
             "'{0}' is used with atomics, which need the format '{1}', not '{2}'");
HLSL2X_ERROR(TooManyMeshOutputs, "mesh-output-count", "this count is {0}, but the shader has room for {1}");
HLSL2X_ERROR(NoSuchNumber, "spirv-inline", "SPIR-V has no {0} numbered {1}");

}  // namespace hlsl2x::vulkan
