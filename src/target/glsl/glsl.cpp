#include "target/glsl/glsl.h"

#include <llvm/ADT/STLExtras.h>

#include "link/bindings.h"
#include "lower/bounds/check_bounds.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "lower/buffers/lower_raw_buffers.h"
#include "lower/calls/keep_unwritten_outputs.h"
#include "lower/common_passes.h"
#include "lower/entry/defer_mesh_dispatch.h"
#include "lower/entry/merge_entry.h"
#include "lower/entry/wrap_entry.h"
#include "lower/expressions/expand_intrinsics.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/expressions/lower_matrices.h"
#include "lower/finish/assign_names.h"
#include "lower/finish/prune.h"
#include "lower/finish/split_long_chains.h"
#include "lower/handles/linearise_resource_arrays.h"
#include "lower/lanes/defer_discards.h"
#include "lower/lanes/exclude_helper_lanes.h"
#include "lower/textures/pair_samplers.h"
#include "target/glsl/name_interface.h"
#include "target/glsl/passes.h"
#include "target/glsl/printer.h"
#include "target/glsl/reserved_words.h"
#include "target/glsl/spellings.h"
#include "target/shorten_names.h"
#include "target/vulkan/features.h"

namespace hlsl2x::glsl {
namespace {

using namespace lower;

HLSL2X_ERROR(NotOneEntryPoint, "glsl-entry-points", "a GLSL shader has one entry point, but this library has {0}");
HLSL2X_NOTE(ChooseEntryPoint, "choose one, such as '{0}', with -E and a stage");

BufferDialect bufferDialect(const Dialect& dialect, const Options& options) {
  using Reach = BufferDialect::Reach;
  const bool asksForScalars = options.layout == BufferLayout::Scalar ||
                              (options.layout == BufferLayout::Direct3D && options.convention == Convention::Dxc);
  return {.pushConstantRule = dialect.isVulkan() ? ir::LayoutRule::Std430 : ir::LayoutRule::Std140,
          .offsets = dialect.has(Feature::MemberOffsets) ? Reach::BlockMembers : Reach::Nowhere,
          .columnMajor = Reach::BlockMembers,
          .scalarLayout = dialect.allows(Feature::ScalarLayout) && asksForScalars};
}

void assignBindings(Context& context, const Dialect& dialect) {
  (dialect.isVulkan() ? link::assignDescriptors : link::assignOpenGlUnits)(context.module, context.options,
                                                                           context.diagnostics);
}

/// OpenGL itself drops a store outside an image, and gives a load zero; ES leaves that load's alpha undefined.
BoundsOptions boundsOptions(const Dialect& dialect) {
  return {.imageReads = dialect.isVulkan() || dialect.isEs(),
          .imageWrites = dialect.isVulkan(),
          .hasLevelCount = dialect.has(Feature::QueryLevels),
          .hasSampleCount = dialect.has(Feature::QuerySamples),
          .makesFunctions = true};
}

/// GLSL leaves the `min` and `max` of a NaN to the driver. On our route through glslang, that is told to pass over one.
OperatorSupport operatorSupport(const Options& options) {
  return {.nanOperands = options.route == Route::Glslang || options.language.finiteMath,
          .saturatingConversions = !checksBounds(options),
          .formulasAsFunctions = true};
}

bool usesOrderedViews(const ir::Module& module) {
  return llvm::any_of(module.globals, [](const ir::Variable* global) {
    return global->type->withoutArrays()->object.access == ir::Access::RasterizerOrdered;
  });
}

/// DXC's convention keeps the locations that SPIRV-Cross would give.
LinkNames linkNames(const Dialect& dialect, const Options& options) {
  if (!dialect.has(Feature::VaryingLocations)) return LinkNames::All;
  return dialect.isVulkan() || options.convention == Convention::Dxc ? LinkNames::None : LinkNames::Unlocated;
}

/// After this, each of the module's entry points can be printed.
PrinterOptions runPasses(Context& context, const Dialect& dialect) {
  const BufferDialect buffers = bufferDialect(dialect, context.options);
  const LinkNames names = linkNames(dialect, context.options);
  const WrapOptions wrapping = {
      .onlyVectors = dialect.isEs(),
      .linksByName = names != LinkNames::None,
      .linkNames = names,
      .vertexIdCountsBase = dialect.allows(Feature::DrawParameters) || context.options.convention == Convention::Native,
      .instanceIdCountsBase = dialect.isVulkan()};
  HLSL2X_RUN(context, wrapEntry, wrapping);
  runHitObjectPasses(context);
  runCommonPasses(context, {.spellsOutOffsets = true});
  context.run("assignBindings", kBindingContract, [&](Context&) { assignBindings(context, dialect); });
  HLSL2X_RUN(context, lineariseResourceArrays);
  if (!dialect.isVulkan()) HLSL2X_RUN(context, pairSamplers);
  HLSL2X_RUN(context, lowerRawBuffers);
  if (checksBounds(context.options)) HLSL2X_RUN(context, checkBounds, boundsOptions(dialect));
  HLSL2X_RUN(context, excludeHelperLanes);
  HLSL2X_RUN(context, lowerBufferLayout, buffers);
  HLSL2X_RUN(context, lowerMatrices);
  HLSL2X_RUN(context, legaliseTextures, dialect);
  HLSL2X_RUN(context, legaliseExpressions);
  if (!dialect.isVulkan()) HLSL2X_RUN(context, switchOnResourceIndices, dialect);
  const auto choose = [&](const ir::Expr& use) { return chooseBody(use, dialect); };
  HLSL2X_RUN(context, expandIntrinsics, choose, operatorSupport(context.options));
  const bool demotes = dialect.isVulkan() && vulkan::Features(context.options, context.diagnostics).demotes();
  const bool followsDxc = dialect.isVulkan() && context.options.convention == Convention::Dxc;
  HLSL2X_RUN(context, deferDiscards, DiscardSupport{.servesNeighbours = demotes || followsDxc});
  if (dialect.isEs() && dialect.version == 300) HLSL2X_RUN(context, limitStructDepth);
  HLSL2X_RUN(context, flattenSequences);
  HLSL2X_RUN(context, deferMeshDispatch, /*keepLast=*/true);
  // An interlock is left at the end of `main`, which must then not return early.
  if (!usesOrderedViews(context.module)) HLSL2X_RUN(context, mergeEntry, /*onlyMain=*/true);
  HLSL2X_RUN(context, prune);
  HLSL2X_RUN(context, keepUnwrittenOutputs);
  HLSL2X_RUN(context, splitLongChains);
  if (dialect.isEs()) HLSL2X_RUN(context, settlePrecision);
  if (dialect.allows(Feature::Precise)) HLSL2X_RUN(context, spreadPrecise);
  if (context.options.convention != Convention::Dxc) HLSL2X_RUN(context, checkMeaning, dialect);
  HLSL2X_RUN(context, markPairedResources);
  if (!dialect.isVulkan()) HLSL2X_RUN(context, nameInterface, dialect);
  HLSL2X_RUN(context, target::shortenNames);
  HLSL2X_RUN(context, assignNames, isReserved, !marksResources(context.module.entryPoints.front()->stage, dialect));
  return {.pointerRule = pointerRule(context.options, buffers), .demote = demotes && needsHelperLanes(context.module)};
}

std::string print(Context& context, const Dialect& dialect, const ir::EntryPoint& entry,
                  const PrinterOptions& options) {
  std::string text;
  context.run("print", {.needs = kStructured | Form::Named},
              [&](Context&) { text = Printer(context, dialect, entry, options).print(); });
  return text;
}

}  // namespace

std::string generate(Context& context) {
  const Dialect dialect = dialectOf(context.options, context.diagnostics);
  const std::vector<ir::EntryPoint*>& entries = context.module.entryPoints;
  if (entries.empty()) context.diagnostics.fatal({}, NotOneEntryPoint, "none");
  if (entries.size() > 1) {
    context.diagnostics.report(entries[1]->function->range, NotOneEntryPoint, entries.size())
        .note(entries[0]->function->range, ChooseEntryPoint, entries[0]->name);
    throw CompilationStopped{};
  }
  return print(context, dialect, *entries.front(), runPasses(context, dialect));
}

std::vector<std::string> generateEach(Context& context) {
  if (context.module.entryPoints.empty()) context.diagnostics.fatal({}, NotOneEntryPoint, "none");
  const Dialect dialect = {Dialect::Api::Vulkan, vulkan::versionOf(context.options.vulkan)};
  const PrinterOptions options = runPasses(context, dialect);
  std::vector<std::string> texts;
  for (const ir::EntryPoint* entry : context.module.entryPoints)
    texts.push_back(print(context, dialect, *entry, options));
  return texts;
}

}  // namespace hlsl2x::glsl
