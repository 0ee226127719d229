#include "target/msl/msl.h"

#include "link/bindings.h"
#include "lower/analysis/precise.h"
#include "lower/bounds/check_bounds.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "lower/buffers/lower_raw_buffers.h"
#include "lower/common_passes.h"
#include "lower/entry/merge_entry.h"
#include "lower/entry/wrap_entry.h"
#include "lower/expressions/expand_intrinsics.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/expressions/lower_matrices.h"
#include "lower/expressions/narrow_min_precision.h"
#include "lower/finish/prune.h"
#include "lower/lanes/defer_discards.h"
#include "lower/lanes/exclude_helper_lanes.h"
#include "lower/textures/infer_depth_textures.h"
#include "target/msl/avoid_compiler_faults.h"
#include "target/msl/passes.h"
#include "target/msl/printer.h"
#include "target/msl/spellings.h"
#include "target/shorten_names.h"

namespace hlsl2x::msl {
namespace {

constexpr lower::BufferDialect kDialect = {.constantRule = ir::LayoutRule::Metal,
                                           .storageRule = ir::LayoutRule::Metal,
                                           .pushConstantRule = ir::LayoutRule::Metal,
                                           .packedVectors = true,
                                           .wholeBlocks = true};

// wrapSignedArithmetic sees to `%` on negative operands.
constexpr lower::OperatorSupport kOperators = {
    .maskedShifts = true, .signedRemainder = true, .vectorLogic = true, .formulasAsFunctions = true};

// Metal's textures are as Direct3D's out of range. Its buffers are left to guardBuffers.
const lower::BoundsOptions kBounds = {
    .buffers = false, .textures = false, .imageReads = false, .imageWrites = false, .makesFunctions = true};

/// A lane that has discarded serves its neighbours from MSL 2.3 on, and some GPUs let it go on writing.
lower::DiscardSupport discardSupport(Program& program) {
  const bool demotes = program.context.options.metal.version >= 23;
  if (demotes && lower::needsHelperLanes(program.context.module))
    program.needVersion(23, program.entry.function->range, "a derivative after a discard");
  return {.servesNeighbours = demotes, .stopsEffects = false};
}

void assignRegisters(lower::Context& context) {
  link::assignRegisters(context.module, context.options, context.diagnostics, link::RegisterUse::Declared);
}

/// The application still binds a buffer of which the shader uses only the size or counter, and a table of sizes that
/// only the printer names.
void pruneAllButBound(lower::Context& context, const Program& program) {
  lower::prune(context);
  std::vector<ir::Variable*>& globals = context.module.globals;
  llvm::erase_if(globals, [](const ir::Variable* global) { return global->storage == ir::Storage::Resource; });
  globals.insert(globals.begin(), program.bound.begin(), program.bound.end());
  for (const auto& [kind, owner, variable] : program.companions)
    if (owner->binding != nullptr) owner->binding->used = variable->binding->used = true;
}

}  // namespace

std::string generate(lower::Context& context) {
  Program program(context);
  HLSL2X_RUN(context, checkStage, program);
  HLSL2X_RUN(context, lower::wrapEntry, lower::WrapOptions{.onlyVectors = true, .linksByName = true});
  HLSL2X_RUN(context, lower::narrowMinPrecision);
  lower::runCommonPasses(context, {.spellsOutOffsets = true});
  context.run("assignRegisters", lower::kBindingContract, assignRegisters);
  HLSL2X_RUN(context, placeConstants);
  HLSL2X_RUN(context, lower::lowerRawBuffers);
  if (lower::checksBounds(context.options)) HLSL2X_RUN(context, lower::checkBounds, kBounds);
  HLSL2X_RUN(context, lower::excludeHelperLanes);
  HLSL2X_RUN(context, lowerTessellation, program);
  HLSL2X_RUN(context, checkSupport, program);
  HLSL2X_RUN(context, lowerResources, program);
  HLSL2X_RUN(context, lower::inferDepthTextures);
  HLSL2X_RUN(context, assignIndices, program);
  HLSL2X_RUN(context, lower::lowerBufferLayout, kDialect);
  HLSL2X_RUN(context, lowerDerivatives, program);
  HLSL2X_RUN(context, lowerTextures, program);
  HLSL2X_RUN(context, lower::lowerMatrices);
  HLSL2X_RUN(context, lower::expandIntrinsics, [&](const ir::Expr& use) { return bodyOf(use, program); }, kOperators);
  HLSL2X_RUN(context, lower::deferDiscards, discardSupport(program));
  HLSL2X_RUN(context, packGroupshared, program);
  HLSL2X_RUN(context, legaliseUpdates, program);
  HLSL2X_RUN(context, guardBuffers, program);
  HLSL2X_RUN(context, lower::flattenSequences);
  // The ends of the other stages' entry points must run, even after an early return.
  const Stage stage = program.entry.stage;
  if (stage == Stage::Compute || stage == Stage::Pixel || stage == Stage::Domain ||
      (stage == Stage::Vertex && !context.options.metal.tessellated))
    HLSL2X_RUN(context, lower::mergeEntry, /*onlyMain=*/false);
  context.run("prune", lower::pruneContract, [&](lower::Context&) { pruneAllButBound(context, program); });
  HLSL2X_RUN(context, wrapSignedArithmetic);
  HLSL2X_RUN(context, avoidCompilerFaults, program);
  program.preciseExprs = lower::findPreciseExprs(context.module);
  HLSL2X_RUN(context, lowerInterface, program);
  HLSL2X_RUN(context, checkThreadgroupMemory, program);
  HLSL2X_RUN(context, checkAtomics, program);
  HLSL2X_RUN(context, target::shortenNames);
  HLSL2X_RUN(context, nameDeclarations, program);
  const auto isPassed = [](const ir::Variable& global) { return !isProgramConstant(global); };
  HLSL2X_RUN(context, lower::gatherGlobals, isPassed, program.passedGlobals);
  std::string text;
  context.run("print", {.needs = lower::kStructured | lower::Form::Named},
              [&](lower::Context&) { text = Printer(program).print(); });
  recordHostNeeds(context, program);
  return text;
}

}  // namespace hlsl2x::msl
