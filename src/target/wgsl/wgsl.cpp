#include "target/wgsl/wgsl.h"

#include "link/bindings.h"
#include "lower/bounds/check_bounds.h"
#include "lower/buffers/lower_buffer_layout.h"
#include "lower/buffers/lower_raw_buffers.h"
#include "lower/common_passes.h"
#include "lower/entry/merge_entry.h"
#include "lower/entry/wrap_entry.h"
#include "lower/expressions/expand_intrinsics.h"
#include "lower/expressions/flatten_sequences.h"
#include "lower/expressions/lower_matrices.h"
#include "lower/finish/assign_names.h"
#include "lower/finish/prune.h"
#include "lower/finish/split_long_chains.h"
#include "lower/handles/flatten_resource_arrays.h"
#include "lower/lanes/defer_discards.h"
#include "lower/lanes/exclude_helper_lanes.h"
#include "lower/textures/infer_depth_textures.h"
#include "target/shorten_names.h"
#include "target/wgsl/passes.h"
#include "target/wgsl/printer.h"
#include "target/wgsl/reserved_words.h"
#include "target/wgsl/spellings.h"

namespace hlsl2x::wgsl {
namespace {

using namespace lower;

HLSL2X_ERROR(NotOneEntryPoint, "wgsl-entry-points",
             "a WGSL file of ours holds one entry point, and this library has {0}; choose one with -E");

constexpr BufferDialect kBuffers = {.constantRule = ir::LayoutRule::WebGpuUniform,
                                    .pushConstantRule = ir::LayoutRule::WebGpuUniform,
                                    .wholeBlocks = true};

// WebGPU itself drops a store outside a texture.
const BoundsOptions kBounds = {.imageWrites = false, .makesFunctions = true};

/// WGSL lets a driver assume that no operand of `min` and `max` is a NaN.
OperatorSupport operatorSupport(const Options& options) {
  return {.maskedShifts = true,
          .signedRemainder = true,
          .vectorLogic = true,
          .nanOperands = options.language.finiteMath,
          .saturatingConversions = !checksBounds(options),
          .formulasAsFunctions = true};
}

void assignRegisters(Context& context) {
  link::assignRegisters(context.module, context.options, context.diagnostics, link::RegisterUse::Declared);
}

void nameEntryPoint(ir::Module& module, const ir::EntryPoint& entry) {
  const llvm::StringRef name = entry.name.substr(entry.name.rfind(':') + 1);
  const bool isPlain = llvm::all_of(name, [](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  entry.function->name = !isPlain ? "main" : isReserved(name) ? module.arena.save("user_" + name) : name;
}

/// After this, every expression is one that WGSL has.
void lowerExpressions(Context& context, Program& program) {
  HLSL2X_RUN(context, lowerRawBuffers);
  HLSL2X_RUN(context, keepHalvesInWords);
  HLSL2X_RUN(context, checkExpressible, program);
  HLSL2X_RUN(context, settleResources, program);
  HLSL2X_RUN(context, lowerTypedBuffers, program);
  if (checksBounds(context.options)) HLSL2X_RUN(context, checkBounds, kBounds);
  HLSL2X_RUN(context, excludeHelperLanes);
  HLSL2X_RUN(context, inferDepthTextures);
  HLSL2X_RUN(context, lowerBufferLayout, kBuffers);
  HLSL2X_RUN(context, tightenGroupshared, program);
  HLSL2X_RUN(context, arrangeTextureOperands, program);
  HLSL2X_RUN(context, lowerMatrices);
  const auto choose = [&](const ir::Expr& use) { return bodyOf(use, program); };
  HLSL2X_RUN(context, expandIntrinsics, choose, operatorSupport(context.options));
  // The flag that this adds is what IsHelperLane reads.
  if (context.module.hasIntrinsic(ir::Intrinsic::IsHelperLane))
    HLSL2X_RUN(context, deferDiscards, DiscardSupport{.stopsEffects = false});
  HLSL2X_RUN(context, separateWrites);
  HLSL2X_RUN(context, separateAtomics, program);
  HLSL2X_RUN(context, flattenSequences);
}

}  // namespace

std::string generate(Context& context) {
  const std::vector<ir::EntryPoint*>& entries = context.module.entryPoints;
  if (entries.size() != 1)
    context.diagnostics.fatal(entries.empty() ? SourceRange() : entries[1]->function->range, NotOneEntryPoint,
                              entries.size());
  Program program(context);
  program.checkStage();
  HLSL2X_RUN(context, wrapEntry, WrapOptions{.onlyVectors = true});
  HLSL2X_RUN(context, flattenResourceArrays, kLongestResourceArray);
  runCommonPasses(context, {.spellsOutOffsets = true});
  context.run("assignRegisters", kBindingContract, assignRegisters);
  lowerExpressions(context, program);
  HLSL2X_RUN(context, mergeEntry, /*onlyMain=*/false);
  HLSL2X_RUN(context, prune);
  HLSL2X_RUN(context, splitLongChains);
  HLSL2X_RUN(context, legaliseStatements, program);
  HLSL2X_RUN(context, settleConstants, program);
  HLSL2X_RUN(context, makeBarriersUniform, program);
  HLSL2X_RUN(context, passInterface, program);
  HLSL2X_RUN(context, layOutBindGroups, program);
  HLSL2X_RUN(context, target::shortenNames);
  nameEntryPoint(context.module, program.entry);
  HLSL2X_RUN(context, assignNames, isReserved, /*blockMembersAreGlobal=*/false, /*hasOverloads=*/false);

  std::string text;
  context.run("print", {.needs = without(kStructured, Form::WrappedEntry) | Form::Named},
              [&](Context&) { text = Printer(program).print(); });
  recordRequirements(program);
  return text;
}

}  // namespace hlsl2x::wgsl
