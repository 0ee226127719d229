#include "target/routes/spirv_tools/spirv_tools.h"

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/linker.hpp>
#include <spirv-tools/optimizer.hpp>

#include "support/internal_error.h"
#include "support/parts.h"
#include "support/platform/deferred_start.h"
#include "target/routes/messages.h"
#include "target/routes/spirv_cross/check_reflection.h"
#include "target/spirv/assembler.h"
#include "target/spirv/words.h"

namespace hlsl2x::routes {
namespace {

using namespace spirv;
using Binary = std::vector<uint32_t>;

spv_target_env environmentOf(const Options& options) {
  const unsigned version = versionOf(options.vulkan);
  if (version >= 16) return SPV_ENV_VULKAN_1_3;
  if (version == 15 || options.vulkan.version >= 12) return SPV_ENV_VULKAN_1_2;
  if (version == 14) return SPV_ENV_VULKAN_1_1_SPIRV_1_4;
  return version > 10 || options.vulkan.version == 11 ? SPV_ENV_VULKAN_1_1 : SPV_ENV_VULKAN_1_0;
}

spvtools::MessageConsumer collectInto(std::string& log) {
  return [&log](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
    if (level <= SPV_MSG_ERROR) log += message;
  };
}

/// The module without what SPIRV-Tools of 2023 cannot parse, none of which changes what its code means.
Binary withoutNewerFeatures(llvm::ArrayRef<uint32_t> module) {
  Binary kept = module.take_front(kHeaderWords);
  for (module = module.drop_front(kept.size()); !module.empty();) {
    const Words instruction = module.take_front(std::max(module.front() >> SpvWordCountShift, 1U));
    module = module.drop_front(instruction.size());
    const uint32_t opcode = instruction.front() & SpvOpCodeMask;
    if (opcode == SpvOpCapability && instruction.back() == kCapabilityQuadControl) continue;
    if (opcode == SpvOpExecutionMode && instruction.size() == 3 &&
        (instruction.back() == kModeRequireFullQuads || instruction.back() == kModeMaximallyReconverges))
      continue;
    llvm::append_range(kept, instruction);
    if (opcode != SpvOpExtension || !bytesOf(instruction.drop_front()).starts_with(kDerivativesExtension)) continue;
    WordList name;
    appendText(name, kOlderDerivativesExtension);
    kept.push_back(static_cast<uint32_t>(name.size() + 1) << SpvWordCountShift | SpvOpExtension);
    llvm::append_range(kept, name);
  }
  return kept;
}

bool canParse(llvm::StringRef module) {
  std::string text;
  startKhronosLibraries();
  return spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(withoutNewerFeatures(wordsOf(module)), &text);
}

/// Whether the module may hold instructions that SPIRV-Tools of 2023 has not heard of.
bool mayBeNewer(const lower::Context& context, const WrittenModule& module) {
  return module.hasInlineSpirv || context.module.hasIntrinsic(ir::Family::HitObject) ||
         llvm::is_contained(context.options.vulkan.allowedExtensions, "SPV_KHR_opacity_micromap");
}

/// SPIRV-Tools of 2023 knows of neither derivatives nor an array of shading rates in the mesh stages.
bool isOutdated(llvm::StringRef complaint, const ir::Module& module) {
  const bool hasMeshStage = llvm::any_of(module.entryPoints, [](const ir::EntryPoint* entry) {
    return entry->stage == Stage::Mesh || entry->stage == Stage::Amplification;
  });
  return hasMeshStage &&
         (complaint.contains("require Fragment or GLCompute") || complaint.contains("PrimitiveShadingRateKHR-04486"));
}

}  // namespace

void verify(lower::Context& context, const WrittenModule& module) {
  const bool isAsked = context.options.vulkan.verify;
  const SourceRange where = context.module.entryPoints.front()->function->range;
  std::string complaint = validate(module.bytes, context.options);
  if (complaint.empty()) {
    if constexpr (kHasSpirvCross)
      if (isAsked) complaint = checkReflection(module.bytes, context.module);
    if (complaint.empty()) return;
  } else if (isOutdated(complaint, context.module) || (mayBeNewer(context, module) && !canParse(module.bytes))) {
    if (isAsked) context.diagnostics.report(where, NotVerified, complaint);
    return;
  } else if (module.hasInlineSpirv) {
    context.diagnostics.report(where, InvalidInlineSpirv, complaint).note(where, TrustInlineSpirv);
    return;
  }
  internalError("the SPIR-V is wrong: " + complaint);
}

void optimise(lower::Context& context, std::string& module) {
  const Options& options = context.options;
  std::string log;
  startKhronosLibraries();
  spvtools::Optimizer optimiser(environmentOf(options));
  optimiser.SetMessageConsumer(collectInto(log));
  optimiser.RegisterPerformancePasses();
  spvtools::OptimizerOptions settings;
  settings.set_run_validator(false);
  settings.set_preserve_bindings(options.bindings.keepUnused);
  settings.set_preserve_spec_constants(true);

  const Binary input = wordsOf(module);
  Binary output;
  if (optimiser.Run(input.data(), input.size(), &output, settings))
    module = bytesOf(output);
  else
    context.diagnostics.report(context.module.entryPoints.front()->function->range, NotOptimised, log);
}

std::string join(llvm::ArrayRef<std::string> modules, const Options& options) {
  std::string log;
  startKhronosLibraries();
  spvtools::Context tools(environmentOf(options));
  tools.SetMessageConsumer(collectInto(log));
  std::vector<Binary> inputs;
  for (const std::string& module : modules) inputs.push_back(wordsOf(module));
  Binary output;
  if (spvtools::Link(tools, inputs, &output) != SPV_SUCCESS) internalError("the SPIR-V modules do not link: " + log);
  return bytesOf(output).str();
}

std::string validate(llvm::StringRef module, const Options& options) {
  std::string log;
  startKhronosLibraries();
  spvtools::SpirvTools tools(environmentOf(options));
  tools.SetMessageConsumer(collectInto(log));
  spvtools::ValidatorOptions settings;
  const bool dxc = options.convention == Convention::Dxc;
  // The glslang route also turns to the scalar layout for Direct3D's bytes.
  const bool direct3DIsScalar = dxc || options.route == Route::Glslang || options.target == Target::VulkanGlsl;
  settings.SetRelaxBlockLayout(dxc || options.layout == BufferLayout::Vulkan);
  settings.SetScalarBlockLayout(options.layout == BufferLayout::Scalar ||
                                (options.layout == BufferLayout::Direct3D && direct3DIsScalar));
  const Binary words = withoutNewerFeatures(wordsOf(module));
  if (!tools.Validate(words.data(), words.size(), settings) && log.empty()) log = "the validator refuses it";
  return log;
}

std::string disassemble(llvm::StringRef module) {
  constexpr uint32_t kStyle =
      SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
  std::string log, text;
  startKhronosLibraries();
  spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
  tools.SetMessageConsumer(collectInto(log));
  const Binary words = wordsOf(module);
  if (tools.Disassemble(words, &text, kStyle)) return text;
  if (tools.Disassemble(withoutNewerFeatures(words), &text, kStyle))
    return "; Capabilities and execution modes that are newer than the disassembler are not shown.\n" + text;
  return "; The disassembler cannot read this module: " + log + "\n";
}

}  // namespace hlsl2x::routes
