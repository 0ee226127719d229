#include "target/spirv/spirv.h"

#include <llvm/ADT/MapVector.h>

#include "link/bindings.h"
#include "lower/buffers/lower_raw_buffers.h"
#include "lower/common_passes.h"
#include "lower/entry/defer_mesh_dispatch.h"
#include "lower/expressions/expand_intrinsics.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/expressions/lower_matrices.h"
#include "lower/finish/prune.h"
#include "lower/finish/split_long_chains.h"
#include "lower/handles/linearise_resource_arrays.h"
#include "lower/lanes/defer_discards.h"
#include "lower/lanes/exclude_helper_lanes.h"
#include "target/spirv/entry_points.h"
#include "target/spirv/intrinsics.h"
#include "target/spirv/messages.h"
#include "target/spirv/write_module.h"

namespace hlsl2x::spirv {
namespace {

/// Vulkan leaves long shifts, the remainders of negative numbers and conversions out of range undefined.
lower::OperatorSupport operatorSupport(const Options& options, const Consumer& consumer) {
  return {.vectorLogic = true, .saturatingConversions = !lower::checksBounds(options) || !consumer.hasWholeIntegers};
}

void assignDescriptors(lower::Context& context) {
  link::assignDescriptors(context.module, context.options, context.diagnostics);
}

/// DXC's modules end the lane where they cannot demote it, and SPIRV-Cross leaves Metal's later writes in.
lower::DiscardSupport discardSupport(const lower::Context& context) {
  const Options& options = context.options;
  if (options.convention == Convention::Dxc) return {};
  return {.servesNeighbours = vulkan::Features(options, context.diagnostics).demotes(),
          .stopsEffects = options.target != Target::Msl};
}

/// Ray-tracing stages are alike enough to share their functions.
unsigned stagesLike(Stage stage) {
  const unsigned own = ir::traits::bit(stage);
  return (own & ir::traits::RayStages) != 0 ? unsigned{ir::traits::RayStages} : own;
}

void writeEntryPoints(ModuleState& state, llvm::ArrayRef<const ir::EntryPoint*> entries) {
  unsigned stages = 0;
  for (const ir::EntryPoint* entry : entries) stages |= ir::traits::bit(entry->stage);
  state.beginStages(stages);
  for (const ir::EntryPoint* entry : entries) {
    state.idOf(*entry->function);
    state.functions[entry->function->id].wraps = entry;
  }
  // Writing one function adds those that it calls.
  for (size_t i = 0; i < state.toWrite.size(); ++i) FunctionWriter(state, *state.toWrite[i]).write();
  for (const ir::EntryPoint* entry : entries) writeEntryPoint(state, *entry);
}

void writeModule(lower::Context& context, ir::LayoutRule pointerRule, WrittenModule& written) {
  ModuleState state(context, pointerRule);
  if (context.options.vulkan.vulkanMemoryModel) state.assembler.features.require(SpvCapabilityVulkanMemoryModel);
  if (!state.debug)
    state.assembler.add(state.assembler.sources, SpvOpSource,
                        {SpvSourceLanguageHLSL, context.options.shaderModel * 10});
  llvm::SmallMapVector<unsigned, llvm::SmallVector<const ir::EntryPoint*>, 2> groups;
  for (const ir::EntryPoint* entry : context.module.entryPoints) {
    if (entry->stage == Stage::Node) context.diagnostics.fatal(entry->function->range, NoEquivalent, "work graphs");
    requireStage(state.assembler.features, *entry);
    groups[stagesLike(entry->stage)].push_back(entry);
  }
  for (const auto& [stages, entries] : groups) writeEntryPoints(state, entries);
  if (state.debug) state.debug->describeGlobals(state.globals);
  written = {state.assembler.finish(), state.assembler.features.hasInlineSpirv};
}

}  // namespace

Consumer vulkanConsumer(const Options& options) {
  using ir::LayoutRule;
  using Reach = lower::BufferDialect::Reach;
  const bool relaxed = options.vulkan.version >= 11;
  const LayoutRule storageRule = relaxed ? LayoutRule::RelaxedStd430 : LayoutRule::Std430;
  // By default we ask for no device feature. An engine that was built around DXC has enabled what its layout needs.
  const bool anyLayout = options.convention == Convention::Dxc || options.layout == BufferLayout::Scalar;
  return {.buffers = {.constantRule = relaxed ? LayoutRule::RelaxedStd140 : LayoutRule::Std140,
                      .storageRule = storageRule,
                      .pushConstantRule = storageRule,
                      .offsets = Reach::Anywhere,
                      .columnMajor = Reach::Anywhere,
                      .anyLayout = anyLayout,
                      .wholeBlocks = true},
          .chooseBody = missingBody};
}

WrittenModule lowerAndWrite(lower::Context& context, const Consumer& consumer) {
  using namespace lower;
  if (context.module.entryPoints.empty()) context.diagnostics.fatal({}, NoEntryPoints);
  HLSL2X_RUN(context, wrapEntry, consumer.wrap);
  runHitObjectPasses(context);
  runCommonPasses(context, {.spellsOutOffsets = true});
  context.run("assignDescriptors", kBindingContract, assignDescriptors);
  HLSL2X_RUN(context, lineariseResourceArrays);
  HLSL2X_RUN(context, lowerRawBuffers);
  if (checksBounds(context.options)) HLSL2X_RUN(context, checkBounds, consumer.bounds);
  HLSL2X_RUN(context, excludeHelperLanes);
  HLSL2X_RUN(context, lowerBufferLayout, consumer.buffers);
  HLSL2X_RUN(context, lowerMatrices);
  HLSL2X_RUN(context, expandIntrinsics, consumer.chooseBody, operatorSupport(context.options, consumer));
  HLSL2X_RUN(context, deferDiscards, discardSupport(context));
  HLSL2X_RUN(context, flattenSequences);
  HLSL2X_RUN(context, deferMeshDispatch, /*keepLast=*/false);
  HLSL2X_RUN(context, prune);
  HLSL2X_RUN(context, splitLongChains);
  if (consumer.lastPass) context.run("prepareForSpirvCross", {.needs = kStructured}, consumer.lastPass);
  WrittenModule written;
  context.run("writeModule", {.needs = kStructured},
              [&](Context&) { writeModule(context, pointerRule(context.options, consumer.buffers), written); });
  return written;
}

llvm::StringRef nameOf(const ir::EntryPoint& entry, const lower::Context& context) {
  const llvm::StringRef chosen = context.options.vulkan.entryPointName;
  return chosen.empty() || context.module.entryPoints.size() > 1 ? entry.name : chosen;
}

WrittenModule generate(lower::Context& context) { return lowerAndWrite(context, vulkanConsumer(context.options)); }

}  // namespace hlsl2x::spirv
