#include "target/vulkan/implied_capabilities.h"

namespace hlsl2x::vulkan {
namespace {

struct Run {
  uint32_t first, last;
  SpvCapability capability;
};

/// In ascending order.
constexpr Run kInstructions[] = {
    {SpvOpImageQuerySizeLod, SpvOpImageQuerySamples, SpvCapabilityImageQuery},
    {SpvOpDPdxFine, SpvOpFwidthCoarse, SpvCapabilityDerivativeControl},
    {SpvOpEmitStreamVertex, SpvOpEndStreamPrimitive, SpvCapabilityGeometryStreams},
    {SpvOpImageSparseSampleImplicitLod, SpvOpImageSparseTexelsResident, SpvCapabilitySparseResidency},
    {SpvOpImageSparseRead, SpvOpImageSparseRead, SpvCapabilitySparseResidency},
    {SpvOpGroupNonUniformElect, SpvOpGroupNonUniformElect, SpvCapabilityGroupNonUniform},
    {SpvOpGroupNonUniformAll, SpvOpGroupNonUniformAllEqual, SpvCapabilityGroupNonUniformVote},
    {SpvOpGroupNonUniformBroadcast, SpvOpGroupNonUniformBallotFindMSB, SpvCapabilityGroupNonUniformBallot},
    {SpvOpGroupNonUniformShuffle, SpvOpGroupNonUniformShuffleXor, SpvCapabilityGroupNonUniformShuffle},
    {SpvOpGroupNonUniformShuffleUp, SpvOpGroupNonUniformShuffleDown, SpvCapabilityGroupNonUniformShuffleRelative},
    {SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor, SpvCapabilityGroupNonUniformArithmetic},
    {SpvOpGroupNonUniformQuadBroadcast, SpvOpGroupNonUniformQuadSwap, SpvCapabilityGroupNonUniformQuad},
    {SpvOpTypeRayQueryKHR, SpvOpRayQueryGetIntersectionTypeKHR, SpvCapabilityRayQueryKHR},
    {SpvOpReadClockKHR, SpvOpReadClockKHR, SpvCapabilityShaderClockKHR},
    {SpvOpDemoteToHelperInvocation, SpvOpIsHelperInvocationEXT, SpvCapabilityDemoteToHelperInvocation},
};

}  // namespace

SpvCapability capabilityOfInstruction(uint32_t opcode) {
  for (const Run& run : kInstructions)
    if (opcode <= run.last) return opcode >= run.first ? run.capability : SpvCapabilityShader;
  return SpvCapabilityShader;
}

SpvCapability capabilityOfMode(uint32_t mode) {
  switch (mode) {
    case SpvExecutionModePostDepthCoverage: return SpvCapabilitySampleMaskPostDepthCoverage;
    case SpvExecutionModeDenormPreserve: return SpvCapabilityDenormPreserve;
    case SpvExecutionModeDenormFlushToZero: return SpvCapabilityDenormFlushToZero;
    case SpvExecutionModeSignedZeroInfNanPreserve: return SpvCapabilitySignedZeroInfNanPreserve;
    case SpvExecutionModeRoundingModeRTE: return SpvCapabilityRoundingModeRTE;
    case SpvExecutionModeRoundingModeRTZ: return SpvCapabilityRoundingModeRTZ;
    case SpvExecutionModeStencilRefReplacingEXT:
    case SpvExecutionModeStencilRefUnchangedFrontAMD:
    case SpvExecutionModeStencilRefGreaterFrontAMD:
    case SpvExecutionModeStencilRefLessFrontAMD:
    case SpvExecutionModeStencilRefUnchangedBackAMD:
    case SpvExecutionModeStencilRefGreaterBackAMD:
    case SpvExecutionModeStencilRefLessBackAMD: return SpvCapabilityStencilExportEXT;
    case SpvExecutionModeDerivativeGroupQuadsNV: return SpvCapabilityComputeDerivativeGroupQuadsNV;
    case SpvExecutionModeDerivativeGroupLinearNV: return SpvCapabilityComputeDerivativeGroupLinearNV;
    case SpvExecutionModePixelInterlockOrderedEXT:
    case SpvExecutionModePixelInterlockUnorderedEXT: return SpvCapabilityFragmentShaderPixelInterlockEXT;
    case SpvExecutionModeSampleInterlockOrderedEXT:
    case SpvExecutionModeSampleInterlockUnorderedEXT: return SpvCapabilityFragmentShaderSampleInterlockEXT;
    case SpvExecutionModeShadingRateInterlockOrderedEXT:
    case SpvExecutionModeShadingRateInterlockUnorderedEXT: return SpvCapabilityFragmentShaderShadingRateInterlockEXT;
    default: return SpvCapabilityShader;
  }
}

SpvCapability capabilityOfDecoration(uint32_t decoration) {
  switch (decoration) {
    case SpvDecorationSample: return SpvCapabilitySampleRateShading;
    case SpvDecorationStream: return SpvCapabilityGeometryStreams;
    case SpvDecorationXfbBuffer:
    case SpvDecorationXfbStride: return SpvCapabilityTransformFeedback;
    case SpvDecorationInputAttachmentIndex: return SpvCapabilityInputAttachment;
    case SpvDecorationPerVertexKHR: return SpvCapabilityFragmentBarycentricKHR;
    case SpvDecorationNonUniform: return SpvCapabilityShaderNonUniform;
    case SpvDecorationRestrictPointer:
    case SpvDecorationAliasedPointer: return SpvCapabilityPhysicalStorageBufferAddresses;
    default: return SpvCapabilityShader;
  }
}

SpvCapability capabilityOfBuiltIn(uint32_t builtIn) {
  switch (builtIn) {
    case SpvBuiltInClipDistance: return SpvCapabilityClipDistance;
    case SpvBuiltInCullDistance: return SpvCapabilityCullDistance;
    case SpvBuiltInSampleId:
    case SpvBuiltInSamplePosition: return SpvCapabilitySampleRateShading;
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInNumSubgroups:
    case SpvBuiltInSubgroupId:
    case SpvBuiltInSubgroupLocalInvocationId: return SpvCapabilityGroupNonUniform;
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask: return SpvCapabilityGroupNonUniformBallot;
    case SpvBuiltInBaseVertex:
    case SpvBuiltInBaseInstance:
    case SpvBuiltInDrawIndex: return SpvCapabilityDrawParameters;
    case SpvBuiltInDeviceIndex: return SpvCapabilityDeviceGroup;
    case SpvBuiltInViewIndex: return SpvCapabilityMultiView;
    case SpvBuiltInPrimitiveShadingRateKHR:
    case SpvBuiltInShadingRateKHR: return SpvCapabilityFragmentShadingRateKHR;
    case SpvBuiltInFragStencilRefEXT: return SpvCapabilityStencilExportEXT;
    case SpvBuiltInViewportMaskNV: return SpvCapabilityShaderViewportMaskNV;
    case SpvBuiltInFullyCoveredEXT: return SpvCapabilityFragmentFullyCoveredEXT;
    case SpvBuiltInBaryCoordKHR:
    case SpvBuiltInBaryCoordNoPerspKHR: return SpvCapabilityFragmentBarycentricKHR;
    default: return SpvCapabilityShader;
  }
}

}  // namespace hlsl2x::vulkan
