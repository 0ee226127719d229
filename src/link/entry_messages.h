#pragma once

#include "hlsl2x/options.h"
#include "support/diagnostics.h"

namespace hlsl2x::link {

inline bool targetsDirect3D(const Options& options) { return isDirect3D(options.target); }

inline bool standsInForDxcSpirv(const Options& options) {
  return options.convention == Convention::Dxc && !targetsDirect3D(options);
}

/// A rule of Direct3D's that `dxc -spirv` does not enforce, and that is therefore a warning when we stand in for that.
struct Direct3DRule {
  DiagnosticKind error, warning;

  const DiagnosticKind& operator()(const Options& options) const {
    return standsInForDxcSpirv(options) ? warning : error;
  }
};

#define HLSL2X_DIRECT3D_RULE(id, name, text)                   \
  inline constexpr Direct3DRule id {                           \
    {Level::Error, name, text}, { Level::Warning, name, text } \
  }

/// A warning that is an error until a switch names it, as some of DXC's are.
#define HLSL2X_STRICT_WARNING(id, name, text) \
  inline constexpr DiagnosticKind id { Level::Warning, name, text, true }

namespace entry_diag {

// Choosing.
HLSL2X_ERROR(EntryNotFound, "entry-not-found", "entry point '{0}' is not defined{1}");
HLSL2X_ERROR(NoCandidate, "entry-not-found", "found no {0}entry point; name one with -E, and its stage with -T");
HLSL2X_ERROR(ManyCandidates, "entry-ambiguous", "there are several entry points; choose with -E among {0}");
HLSL2X_ERROR(EntryOverloaded, "entry-ambiguous", "entry point '{0}' is overloaded");
HLSL2X_ERROR(StageUnknown, "entry-stage", "cannot tell which stage '{0}' is for; give it with -T");
HLSL2X_ERROR(NoWorkGraphs, "node-shader",
             "'{0}' is a node shader, and work graphs are not supported, since shader model 6.10 drops them");
HLSL2X_NOTE(OtherHere, "the other one is here");

// Attributes.
HLSL2X_ERROR(ArgumentCount, "attribute-arguments", "attribute '{0}' takes {1}");
HLSL2X_ERROR(ArgumentRange, "attribute-arguments", "the argument of '{0}' must be an integer from {1} to {2}");
HLSL2X_ERROR(ArgumentKind, "attribute-arguments", "this argument of '{0}' must be {1}");
HLSL2X_ERROR(ArgumentChoice, "attribute-arguments", "the argument of '{0}' must be one of {1}");
HLSL2X_ERROR(AttributeConflict, "attribute-conflict", "attribute '{0}' is given again with other arguments");
HLSL2X_ERROR(StageConflict, "shader-attribute", "'{0}' is marked as a {1} shader, but the profile is for {2} shaders");
HLSL2X_ERROR(MissingAttribute, "missing-attribute", "{0} entry point '{1}' needs the attribute '{2}'");
HLSL2X_DIRECT3D_RULE(MissingHullAttribute, "missing-attribute", "{0} entry point '{1}' needs the attribute '{2}'");
HLSL2X_DIRECT3D_RULE(AttributeInWrongStage, "attribute-stage", "attribute '{0}' does not apply to a {1} shader");
HLSL2X_ERROR(AttributeForOtherStage, "attribute-stage", "attribute '{0}' does not apply to a {1} shader");
HLSL2X_ERROR(EmptyGroup, "numthreads", "the thread group of '{0}' must have from 1 to 1024 threads");
HLSL2X_DIRECT3D_RULE(GroupTooLarge, "numthreads", "the thread group of '{0}' exceeds the limit of {1}");
HLSL2X_NOTE(GroupSizeHere, "its size is given here");
HLSL2X_ERROR(BadWaveSize, "wave-size", "a wave size must be a power of two from 4 to 128");
HLSL2X_ERROR(BadWaveRange, "wave-size", "the least wave size, {0}, is above the greatest, {1}");
HLSL2X_STRICT_WARNING(SingleWaveSize, "attribute-statement", "this range holds one wave size; write 'WaveSize({0})'");
HLSL2X_ERROR(BadPreferredWaveSize, "wave-size", "the preferred wave size, {0}, is not between {1} and {2}");
HLSL2X_ERROR(AttributeNeedsModel, "shader-model", "{0} needs shader model {1} or later");
HLSL2X_DIRECT3D_RULE(NeedsModel, "shader-model", "{0} needs shader model {1} or later");
HLSL2X_ERROR(NoPatchFunction, "patch-constant-function", "patch constant function '{0}' is not defined");
HLSL2X_ERROR(PhaseCallsPhase, "patch-constant-function",
             "'{0}' calls '{1}', but a hull shader and its patch constant function run apart; move what they share "
             "to a third function");
HLSL2X_ERROR(BadClipPlane, "clip-planes", "a clip plane must be a uniform float4, named with constant indices");
HLSL2X_ERROR(NothingToClip, "clip-planes", "'{0}' has clip planes, so it needs an SV_Position output");
HLSL2X_DIRECT3D_RULE(TopologyAgainstDomain, "output-topology", "this output topology does not suit the domain");

// Parameters.
HLSL2X_ERROR(MustReturnVoid, "entry-result", "a {0} shader must return void");
HLSL2X_ERROR(RoleInWrongStage, "parameter-stage", "a {0} shader cannot have {1} parameter");
HLSL2X_ERROR(RoleRepeated, "parameter-repeated", "there can be only one {0} parameter");
HLSL2X_ERROR(RoleDirection, "parameter-direction", "{0} parameter must be '{1}'");
HLSL2X_ERROR(RoleType, "parameter-type", "{0} parameter must be {1}");
HLSL2X_DIRECT3D_RULE(RoleLength, "parameter-type", "{0} parameter must be {1}");
HLSL2X_ERROR(PatchMismatch, "patch-size",
             "the patch constant function's {0} has {1} points, but the hull shader's has {2}");
HLSL2X_ERROR(NotInControlPoint, "patch-type",
             "the hull shader's control points have no '{0}' that can be read as '{1}'");
HLSL2X_ERROR(MeshOutputMissing, "parameter-missing", "a mesh shader needs an 'out {0}' parameter");
HLSL2X_ERROR(MeshLengthsDiffer, "parameter-type", "'indices' and 'primitives' must be equally long");
HLSL2X_ERROR(RayParameterCount, "ray-parameters", "a {0} shader takes {1}");
HLSL2X_DIRECT3D_RULE(StreamsNeedPoints, "stream-topology", "with several streams, each must be a PointStream");

// Semantics.
HLSL2X_ERROR(MissingSemantic, "missing-semantic", "{0} '{1}' of a {2} shader needs a semantic");
HLSL2X_ERROR(MissingResultSemantic, "missing-semantic", "the result of '{0}' needs a semantic");
HLSL2X_ERROR(WrongPlace, "semantic-stage", "semantic '{0}' cannot be used on {1}");
HLSL2X_ERROR(UnknownSystemValue, "unknown-semantic", "'{0}' is not a system value");
HLSL2X_ERROR(NotPassable, "semantic-type", "'{0}' has type '{1}', which cannot pass between stages");
HLSL2X_ERROR(WrongType, "semantic-type", "'{0}' must be {1}, not '{2}'");
HLSL2X_DIRECT3D_RULE(WrongComponentType, "semantic-type", "'{0}' must be {1}, not '{2}'");
HLSL2X_ERROR(IndexTooLarge, "semantic-index", "the index of '{0}' must be at most {1}");
HLSL2X_DIRECT3D_RULE(SemanticOverlaps, "semantic-repeated", "semantic '{0}' is used more than once");
HLSL2X_ERROR(SemanticRepeated, "semantic-repeated", "semantic '{0}' is used more than once");
HLSL2X_ERROR(BadInterpolation, "interpolation", "{0} cannot be {1}");
HLSL2X_ERROR(NoTessFactors, "tess-factors", "patch constant function '{0}' must give SV_TessFactor");
HLSL2X_DIRECT3D_RULE(TessFactorCount, "tess-factors", "this domain needs {0} values of {1}, not {2}");
HLSL2X_DIRECT3D_RULE(TooManyDistances, "clip-distances", "there can be at most 8 clip and cull distances");
HLSL2X_ERROR(SignatureTooLarge, "limit-signature", "the entry point passes the limit of {0} inputs and outputs");
HLSL2X_ERROR(UnknownBuiltin, "vk-builtin", "'{0}' is not a built-in that vk::builtin knows");
HLSL2X_ERROR(BadBlendIndex, "vk-index", "vk::index must be 0 or 1, on a pixel shader's output with vk::location(0)");

// Locations.
HLSL2X_ERROR(LocationTaken, "location-overlap", "location {0} is already taken by '{1}'");
HLSL2X_ERROR(PartialLocations, "location-partial", "'{0}' needs vk::location, since other {1}s have it");
HLSL2X_ERROR(NotInVaryings, "varyings-list", "semantic '{0}' is not in the list given with --varyings");

// The call graph.
HLSL2X_ERROR(Recursion, "recursion", "'{0}' calls itself, directly or not, and HLSL has no recursion");
HLSL2X_NOTE(RecursiveCall, "the call is here");
HLSL2X_STRICT_WARNING(Unavailable, "hlsl-availability", "{0} needs shader model {1} or later");
HLSL2X_STRICT_WARNING(BarrierMemoryMissing, "hlsl-barrier",
                      "a {0} shader has no {1} memory; leave it out, or use ALL_MEMORY");
HLSL2X_STRICT_WARNING(BarrierScopeWithoutMemory, "hlsl-barrier", "{0} needs a kind of memory that it applies to");
HLSL2X_ERROR(Undefined, "undefined-function", "'{0}' is called but never defined");
HLSL2X_ERROR(IntrinsicInWrongStage, "intrinsic-stage", "{0} cannot be used in a {1} shader");
HLSL2X_NOTE(UseExplicitLevel, "only pixel, compute, mesh and amplification shaders have derivatives; use SampleLevel");
HLSL2X_ERROR(GroupHasNoQuads, "derivative-group",
             "'{0}' needs derivatives: numthreads must be (4n, 1, 1), or even in both x and y");
HLSL2X_ERROR(GroupsharedInWrongStage, "groupshared-stage", "groupshared variable '{0}' is used by a {1} shader");
HLSL2X_NOTE(GroupsharedStages, "only compute, mesh and amplification shaders have group memory");
HLSL2X_ERROR(SecondPushConstant, "push-constant",
             "a Vulkan shader can use only one push constant, but this uses '{0}' and '{1}'; put both in one struct");
HLSL2X_NOTE(ReachedFrom, "reached from entry point '{0}' through this call");
HLSL2X_ERROR(ConditionalDispatch, "dispatch-mesh", "DispatchMesh must run exactly once, outside any branch or loop");
HLSL2X_DIRECT3D_RULE(NoDispatch, "dispatch-mesh", "amplification shader '{0}' never calls DispatchMesh");
HLSL2X_ERROR(PartialIndices, "mesh-indices", "the indices of a primitive must be written together, as one vector");
HLSL2X_ERROR(MeshOutputRead, "mesh-output-read", "the outputs of a mesh shader can be written, but not read");

}  // namespace entry_diag

/// 66 as "6.6".
inline std::string modelName(unsigned model) { return std::to_string(model / 10) + "." + std::to_string(model % 10); }

}  // namespace hlsl2x::link
