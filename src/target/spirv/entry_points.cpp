#include "target/spirv/entry_points.h"

#include "support/containers.h"
#include "support/internal_error.h"
#include "target/spirv/attribute_modes.h"
#include "target/spirv/messages.h"
#include "target/spirv/spirv.h"
#include "target/vulkan/implied_capabilities.h"

namespace hlsl2x::spirv {
namespace {

using ir::Primitive;
using ir::SystemValue;

struct Model {
  SpvExecutionModel model;
  SpvCapability capability = SpvCapabilityShader;
};

Model modelOf(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return {SpvExecutionModelVertex};
    case Stage::Hull: return {SpvExecutionModelTessellationControl, SpvCapabilityTessellation};
    case Stage::Domain: return {SpvExecutionModelTessellationEvaluation, SpvCapabilityTessellation};
    case Stage::Geometry: return {SpvExecutionModelGeometry, SpvCapabilityGeometry};
    case Stage::Pixel: return {SpvExecutionModelFragment};
    case Stage::Compute: return {SpvExecutionModelGLCompute};
    case Stage::Amplification: return {SpvExecutionModelTaskEXT, SpvCapabilityMeshShadingEXT};
    case Stage::Mesh: return {SpvExecutionModelMeshEXT, SpvCapabilityMeshShadingEXT};
    case Stage::RayGeneration: return {SpvExecutionModelRayGenerationKHR, SpvCapabilityRayTracingKHR};
    case Stage::Intersection: return {SpvExecutionModelIntersectionKHR, SpvCapabilityRayTracingKHR};
    case Stage::AnyHit: return {SpvExecutionModelAnyHitKHR, SpvCapabilityRayTracingKHR};
    case Stage::ClosestHit: return {SpvExecutionModelClosestHitKHR, SpvCapabilityRayTracingKHR};
    case Stage::Miss: return {SpvExecutionModelMissKHR, SpvCapabilityRayTracingKHR};
    case Stage::Callable: return {SpvExecutionModelCallableKHR, SpvCapabilityRayTracingKHR};
    case Stage::Node:
    case Stage::Library: break;
  }
  internalError("SPIR-V has no such stage");
}

SpvExecutionMode inputMode(Primitive primitive) {
  switch (primitive) {
    case Primitive::Point: return SpvExecutionModeInputPoints;
    case Primitive::Line: return SpvExecutionModeInputLines;
    case Primitive::Quad: return SpvExecutionModeQuads;
    case Primitive::Isoline: return SpvExecutionModeIsolines;
    case Primitive::LineAdjacency: return SpvExecutionModeInputLinesAdjacency;
    case Primitive::TriangleAdjacency: return SpvExecutionModeInputTrianglesAdjacency;
    case Primitive::None:
    case Primitive::Triangle: break;
  }
  return SpvExecutionModeTriangles;
}

/// A run of execution modes, of which an entry point may have one.
struct ExclusiveModes {
  SpvExecutionMode first, last;
  const char* subject;
};
constexpr ExclusiveModes kExclusiveModes[] = {
    {SpvExecutionModeDepthGreater, SpvExecutionModeDepthUnchanged, "depth"},
    {SpvExecutionModeStencilRefUnchangedFrontAMD, SpvExecutionModeStencilRefLessFrontAMD, "front faces"},
    {SpvExecutionModeStencilRefUnchangedBackAMD, SpvExecutionModeStencilRefLessBackAMD, "back faces"},
};

/// Whether a variable of the interface is declared even if no code names it. `isHelperLane` has a built-in of its own.
bool isDeclaredUnused(const ir::Variable& variable) {
  if (variable.varying) return variable.varying->systemValue != SystemValue::HelperInvocation;
  return !isOneOf(variable.storage, ir::Storage::RayPayload, ir::Storage::CallableData,
                  ir::Storage::HitObjectAttribute);
}

class EntryWriter {
 public:
  EntryWriter(ModuleState& state, const ir::EntryPoint& entry)
      : state_(state),
        options_(state.context.options),
        features_(state.assembler.features),
        entry_(entry),
        id_(state.idOf(*entry.function)) {}

  void write() {
    features_.where = entry_.function->range;
    gatherFromFunctions();
    addStageModes();
    addOptionModes();

    const llvm::StringRef name = nameOf(entry_, state_.context);
    WordList operands{modelOf(entry_.stage).model, id_};
    appendText(operands, name);
    addInterface(operands);
    state_.assembler.add(state_.assembler.entryPoints, SpvOpEntryPoint, operands);
    state_.assembler.name(id_, name);
  }

 private:
  /// The first mode of a kind holds, and the shader's own inline SPIR-V comes first.
  void mode(Words operands, SpvOp opcode = SpvOpExecutionMode) {
    const uint32_t kind =
        operands[0] == SpvExecutionModeLocalSizeId ? uint32_t{SpvExecutionModeLocalSize} : operands[0];
    features_.require(capabilityOfMode(kind));
    const bool perWidth = kind >= SpvExecutionModeDenormPreserve && kind <= SpvExecutionModeRoundingModeRTZ;
    if (modes_.insert({kind, perWidth && operands.size() > 1 ? operands[1] : 0}).second)
      state_.assembler.add(state_.assembler.modes, opcode, {id_}, operands);
  }

  bool has(SystemValue value, ir::Storage storage) const {
    return llvm::any_of(entry_.interface, [&](const ir::Variable* variable) {
      return variable->storage == storage && variable->varying && variable->varying->systemValue == value;
    });
  }

  void gatherFromFunctions() {
    llvm::SmallSetVector<const ir::Function*, 16> reached;
    reached.insert(entry_.function);
    bool takesDerivatives = false;
    for (size_t i = 0; i < reached.size(); ++i) {
      const WrittenFunction& function = state_.functions[reached[i]->id];
      if (const ir::InlineSpirv* attributes = reached[i]->annotations->spirv)
        for (const std::vector<uint32_t>& operands : attributes->executionModes) mode(operands);
      for (const auto& [opcode, operands] : function.modes) mode(operands, opcode);
      insertAll(globals_, function.globals);
      takesDerivatives = takesDerivatives || function.takesDerivatives;
      insertAll(reached, function.callees);
    }
    if (takesDerivatives && entry_.threadGroupSize[0] != 0) addDerivativeGroup();
  }

  void addDerivativeGroup() {
    const auto [x, y, z] = entry_.threadGroupSize;
    const bool linear = x % 4 == 0 && y == 1 && z == 1;
    mode({linear ? SpvExecutionModeDerivativeGroupLinearNV : SpvExecutionModeDerivativeGroupQuadsNV});
  }

  void addStageModes() {
    switch (entry_.stage) {
      case Stage::Pixel: return addPixelModes();
      case Stage::Hull: return addHullModes();
      case Stage::Domain: return mode({inputMode(entry_.inputPrimitive)});
      case Stage::Geometry:
        mode({inputMode(entry_.inputPrimitive)});
        mode({SpvExecutionModeInvocations, entry_.instances});
        return addOutputModes(SpvExecutionModeOutputLineStrip, SpvExecutionModeOutputTriangleStrip);
      case Stage::Mesh:
        mode({SpvExecutionModeOutputPrimitivesEXT, std::max(entry_.maxPrimitives, 1U)});
        addOutputModes(SpvExecutionModeOutputLinesEXT, SpvExecutionModeOutputTrianglesEXT);
        [[fallthrough]];
      case Stage::Amplification:
      case Stage::Compute: {
        const auto [x, y, z] = entry_.threadGroupSize;
        return mode({SpvExecutionModeLocalSize, x, y, z});
      }
      default: return;
    }
  }

  void addOutputModes(SpvExecutionMode lines, SpvExecutionMode triangles) {
    mode({SpvExecutionModeOutputVertices, std::max(entry_.maxVertices, 1U)});
    mode({entry_.outputPrimitive == Primitive::Triangle ? triangles
          : entry_.outputPrimitive == Primitive::Line   ? lines
                                                        : SpvExecutionModeOutputPoints});
  }

  void addHullModes() {
    mode({inputMode(entry_.inputPrimitive)});
    // Direct3D's tessellator also treats pow2 as integer, and leaves the rounding to the shader.
    mode({entry_.partitioning == ir::Partitioning::FractionalEven  ? SpvExecutionModeSpacingFractionalEven
          : entry_.partitioning == ir::Partitioning::FractionalOdd ? SpvExecutionModeSpacingFractionalOdd
                                                                   : SpvExecutionModeSpacingEqual});
    if (entry_.outputPrimitive == Primitive::Point) mode({SpvExecutionModePointMode});
    if (entry_.outputPrimitive == Primitive::Triangle)
      mode({entry_.clockwise ? SpvExecutionModeVertexOrderCw : SpvExecutionModeVertexOrderCcw});
    mode({SpvExecutionModeOutputVertices, std::max(entry_.outputControlPoints, 1U)});
  }

  void addPixelModes() {
    constexpr ir::Storage kOutput = ir::Storage::Output;
    mode({SpvExecutionModeOriginUpperLeft});
    if (entry_.earlyDepthStencil) mode({SpvExecutionModeEarlyFragmentTests});
    const bool greater = has(SystemValue::DepthGreaterEqual, kOutput);
    const bool less = has(SystemValue::DepthLessEqual, kOutput);
    if (greater || less || has(SystemValue::Depth, kOutput)) mode({SpvExecutionModeDepthReplacing});
    if (greater || less) mode({greater ? SpvExecutionModeDepthGreater : SpvExecutionModeDepthLess});
    if (has(SystemValue::StencilRef, kOutput)) mode({SpvExecutionModeStencilRefReplacingEXT});
    for (const ir::Attribute& attribute : entry_.attributes) addAttributeMode(attribute);
    if (needsInterlock(state_.context.module, entry_)) addInterlock();

    if (!entry_.waveOpsIncludeHelperLanes) return;
    features_.require(kCapabilityQuadControl);
    mode({kModeRequireFullQuads});
    addMaximalReconvergence();
  }

  bool hasModeIn(uint32_t first, uint32_t last) const {
    for (uint32_t kind = first; kind <= last; ++kind)
      if (modes_.contains({kind, 0})) return true;
    return false;
  }

  void addAttributeMode(const ir::Attribute& attribute) {
    const SpvExecutionMode which = modeOfAttribute(attribute.name);
    if (which == SpvExecutionModeMax || modes_.contains({which, 0})) return;
    for (const auto& [first, last, subject] : kExclusiveModes)
      if (which >= first && which <= last && hasModeIn(first, last))
        state_.context.diagnostics.report(attribute.range, ConflictingTests, subject);
    mode({which});
    if (which == SpvExecutionModePostDepthCoverage)
      mode({SpvExecutionModeEarlyFragmentTests});
    else if (which != SpvExecutionModeDepthUnchanged)
      features_.requireExtension("SPV_AMD_shader_early_and_late_fragment_tests");
  }

  void addInterlock() {
    mode({has(SystemValue::SampleIndex, ir::Storage::Input)   ? SpvExecutionModeSampleInterlockOrderedEXT
          : has(SystemValue::ShadingRate, ir::Storage::Input) ? SpvExecutionModeShadingRateInterlockOrderedEXT
                                                              : SpvExecutionModePixelInterlockOrderedEXT});
  }

  void addMaximalReconvergence() {
    features_.requireExtension("SPV_KHR_maximal_reconvergence");
    mode({kModeMaximallyReconverges});
  }

  void addOptionModes() {
    if (options_.vulkan.maximalReconvergence) addMaximalReconvergence();
    if (!options_.language.strictIeee) return;
    if (features_.has(SpvCapabilityFloat16)) mode({SpvExecutionModeSignedZeroInfNanPreserve, 16});
    mode({SpvExecutionModeSignedZeroInfNanPreserve, 32});
    if (features_.has(SpvCapabilityFloat64)) mode({SpvExecutionModeSignedZeroInfNanPreserve, 64});
  }

  void addInterface(WordList& operands) {
    for (const ir::Variable* variable : entry_.interface)
      if (isDeclaredUnused(*variable)) globals_.insert(&state_.globals.of(*variable));
    if (options_.bindings.keepUnused)
      for (const ir::Variable* resource : state_.context.module.globals)
        if (resource->binding && resource->binding->hasSlot) globals_.insert(&state_.globals.of(*resource));

    llvm::SmallSetVector<Id, 16> ids;
    for (const Global* global : globals_)
      if (features_.version >= 14 || global->storage == SpvStorageClassInput ||
          global->storage == SpvStorageClassOutput)
        ids.insert(global->id);
    llvm::append_range(operands, ids);
  }

  ModuleState& state_;
  const Options& options_;
  Features& features_;
  const ir::EntryPoint& entry_;
  const Id id_;
  llvm::SmallSetVector<const Global*, 16> globals_;
  llvm::SmallDenseSet<std::pair<uint32_t, uint32_t>, 8> modes_;
};

}  // namespace

void requireStage(Features& features, const ir::EntryPoint& entry) {
  features.where = entry.function->range;
  features.require(modelOf(entry.stage).capability);
}

void writeEntryPoint(ModuleState& state, const ir::EntryPoint& entry) { EntryWriter(state, entry).write(); }

bool needsInterlock(const ir::Module& module, const ir::EntryPoint& entry) {
  const auto isOrdered = [](const ir::Variable* global) {
    return global->binding && global->binding->used &&
           global->type->withoutArrays()->object.access == ir::Access::RasterizerOrdered;
  };
  return entry.stage == Stage::Pixel && llvm::any_of(module.globals, isOrdered);
}

}  // namespace hlsl2x::spirv
