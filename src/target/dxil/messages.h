// What Direct3D 12 would refuse to load. A signed container must have none of it.
#pragma once

#include "support/diagnostics.h"

namespace hlsl2x::dxil::diag {

HLSL2X_ERROR(NotInExport, "dxil-export",
             "only a shader of its own stage may do this, and '{0}' is exported for any; remove 'export'");
HLSL2X_WARNING(
    OlderProfile, "dxil-older-profile",
    "a profile below 6.0 is compiled as 6.0: the output is DXIL for Direct3D 12, which Direct3D 11 cannot load");
HLSL2X_ERROR(NeedsModel, "dxil-needs-model", "{0} needs shader model 6.{1}");
HLSL2X_ERROR(Unsupported, "dxil-unsupported", "Direct3D has no form of {0}");
HLSL2X_ERROR(TooLarge, "dxil-size",
             "with its calls inlined and its loops unrolled, the shader has more than {0} operations");

HLSL2X_ERROR(SignatureType, "dxil-signature-type", "'{0}' has type '{1}', which Direct3D cannot pass {2}");
HLSL2X_ERROR(SignatureFull, "dxil-signature-full", "there is no room for '{0}': {1}");
HLSL2X_ERROR(SemanticLength, "dxil-semantic-length", "a semantic may have at most 64 characters");
HLSL2X_ERROR(PositionNotCentroid, "dxil-position-interpolation",
             "a pixel shader that writes conservative depth must declare SV_Position 'centroid' or 'sample'");
HLSL2X_ERROR(BadSystemValue, "dxil-system-value", "in Direct3D, {0} {1}");
HLSL2X_ERROR(OutputNotWritten, "dxil-output-unwritten", "not every component of output '{0}' is written");
HLSL2X_ERROR(OutputRead, "dxil-output-read", "output '{0}' can only be written");
HLSL2X_ERROR(PartialIndices, "dxil-partial-indices", "a primitive's indices must be written all at once");
HLSL2X_ERROR(BadInterpolant, "dxil-interpolant", "{0} needs an input that is {1}");
HLSL2X_ERROR(Limit, "dxil-limit", "{0} is {1}, and Direct3D allows {2}");

HLSL2X_ERROR(IndexOutOfRange, "dxil-index-range", "the index is outside '{0}'");
HLSL2X_ERROR(NotConstant, "dxil-not-constant", "{0} must be a constant from {1} to {2}");
HLSL2X_ERROR(EndlessLoop, "dxil-endless-loop", "this loop never ends");
HLSL2X_ERROR(CounterBothWays, "dxil-counter-direction", "the counter of '{0}' is both incremented and decremented");
HLSL2X_ERROR(BadResource, "dxil-resource", "'{0}' {1}");
HLSL2X_ERROR(GroupBarrier, "dxil-barrier", "a {0} shader has no thread group to synchronise");
HLSL2X_ERROR(CalledOnce, "dxil-called-once", "{0} must be called exactly once, {1}");

HLSL2X_ERROR(BadRootSignature, "root-signature", "in the root signature: {0}");
HLSL2X_ERROR(NoRootSignature, "root-signature-macro",
             "the source defines no macro '{0}' to take a root signature from");
HLSL2X_ERROR(RootSignatureMismatch, "root-signature-binding", "the root signature {0} '{1}' ({2})");
HLSL2X_NOTE(RootSignatureHere, "the root signature is given here");

}  // namespace hlsl2x::dxil::diag
