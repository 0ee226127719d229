#include "target/routes/glslang/glslang.h"

#include <algorithm>
#include <vector>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "support/internal_error.h"
#include "support/parts.h"
#include "support/platform/deferred_start.h"
#include "target/glsl/glsl.h"
#include "target/routes/finish_module.h"
#include "target/routes/library_stack.h"
#include "target/routes/messages.h"
#include "target/routes/spirv_tools/spirv_tools.h"
#include "target/spirv/assembler.h"
#include "target/spirv/spirv.h"
#include "target/spirv/words.h"

namespace hlsl2x::routes {
namespace {

/// In the order of Stage.
constexpr EShLanguage kLanguages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                                      EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                                      EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                                      EShLangMiss,     EShLangCallable};

/// Its tables of built-ins take a tenth of a second to build, so they are kept for as long as the process lives.
void startGlslang() {
  startKhronosLibraries();
  [[maybe_unused]] static const bool started = glslang::InitializeProcess();
}

/// glslang's own limits are a small GPU's. Ours are Direct3D's, and have been checked.
TBuiltInResource resourceLimits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeZ = limits.maxComputeWorkGroupSizeX;
  limits.maxGeometryOutputVertices = limits.maxGeometryTotalOutputComponents;
  return limits;
}

using WordVector = std::vector<uint32_t>;

/// The first instruction with this opcode that passes the test, or the end.
WordVector::iterator findInstruction(WordVector& words, SpvOp opcode, llvm::function_ref<bool(const uint32_t*)> test) {
  auto at = words.begin() + spirv::kHeaderWords;
  while (at != words.end() && !((*at & SpvOpCodeMask) == opcode && test(&*at))) at += *at >> SpvWordCountShift;
  return at;
}

/// glslang can rename `main` too, but then mistakes the user's function of that name for it.
void renameEntryPoint(WordVector& words, llvm::StringRef name) {
  constexpr ptrdiff_t kNameAt = 3, kWordsOfMain = 2;
  spirv::WordList spelled;
  spirv::appendText(spelled, name);
  const auto entry = findInstruction(words, SpvOpEntryPoint, [](const uint32_t*) { return true; });
  *entry += static_cast<uint32_t>(spelled.size() - kWordsOfMain) << SpvWordCountShift;
  words.insert(words.erase(entry + kNameAt, entry + kNameAt + kWordsOfMain), spelled.begin(), spelled.end());
}

/// glslang gives a domain shader a default spacing and winding, which would contradict its hull shader's.
void dropTessellationDefaults(WordVector& words) {
  for (const uint32_t mode : {SpvExecutionModeSpacingEqual, SpvExecutionModeVertexOrderCcw}) {
    const auto found =
        findInstruction(words, SpvOpExecutionMode, [&](const uint32_t* instruction) { return instruction[2] == mode; });
    if (found != words.end()) words.erase(found, found + (*found >> SpvWordCountShift));
  }
}

/// Older versions of glslang take GL_EXT_opacity_micromap, but leave its capability out.
void declareMicromaps(WordVector& words) {
  constexpr uint32_t kCapability = SpvCapabilityRayTracingOpacityMicromapEXT;
  const auto isIt = [](const uint32_t* instruction) { return instruction[1] == kCapability; };
  if (findInstruction(words, SpvOpCapability, isIt) != words.end()) return;
  spirv::WordList added = {2 << SpvWordCountShift | SpvOpCapability, kCapability, SpvOpExtension};
  spirv::appendText(added, "SPV_EXT_opacity_micromap");
  added[2] |= static_cast<uint32_t>(added.size() - 2) << SpvWordCountShift;
  // The extension of rays is there, and follows the last capability.
  words.insert(findInstruction(words, SpvOpExtension, [](const uint32_t*) { return true; }), added.begin(),
               added.end());
}

/// We wrote the text, so an error in it is an internal one.
std::string compileWithGlslang(const std::string& text, const ir::EntryPoint& entry, lower::Context& context) {
  startGlslang();
  const VulkanOptions& options = context.options.vulkan;
  const EShLanguage language = kLanguages[static_cast<unsigned>(entry.stage)];
  const char* source = text.c_str();
  constexpr int kGlslVersion = 460, kVulkanDialect = 100;
  const unsigned vulkanMinor = std::min(options.version % 10, 3u);

  glslang::TShader shader(language);
  shader.setStrings(&source, 1);
  shader.setNanMinMaxClamp(true);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, kVulkanDialect);
  shader.setEnvClient(glslang::EShClientVulkan,
                      static_cast<glslang::EShTargetClientVersion>(glslang::EShTargetVulkan_1_0 | vulkanMinor << 12));
  shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(
                                                 glslang::EShTargetSpv_1_0 | vulkan::versionOf(options) % 10 << 8));

  const TBuiltInResource limits = resourceLimits();
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
  if (!shader.parse(&limits, kGlslVersion, false, messages))
    internalError("glslang refused our GLSL: " + llvm::StringRef(shader.getInfoLog()).trim());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages))
    internalError("glslang could not link our GLSL: " + llvm::StringRef(program.getInfoLog()).trim());

  if (context.options.debugInfo && context.options.debug.variables == true)
    context.diagnostics.fatal({}, NoVariablesThroughGlslang);
  WordVector words;
  glslang::SpvOptions writing;
  writing.generateDebugInfo = context.options.debugInfo;
  glslang::GlslangToSpv(*program.getIntermediate(language), words, &writing);
  renameEntryPoint(words, spirv::nameOf(entry, context));
  if (entry.stage == Stage::Domain && entry.outputPrimitive == ir::Primitive::None) dropTessellationDefaults(words);
  if (llvm::StringRef(text).contains("\n#extension GL_EXT_opacity_micromap ")) declareMicromaps(words);
  return spirv::bytesOf(words).str();
}

std::string joinModules(std::vector<std::string> modules, lower::Context& context) {
  if (modules.size() == 1) return std::move(modules.front());
  if constexpr (kHasSpirvTools) return join(modules, context.options);
  context.diagnostics.fatal({}, LeftOut, "joining glslang's modules needs SPIRV-Tools", "HLSL2X_SPIRV_TOOLS");
}

}  // namespace

std::string generateThroughGlslang(lower::Context& context) {
  const std::vector<std::string> texts = glsl::generateEach(context);
  std::vector<std::string> modules;
  bool hasInlineSpirv = false;
  for (const auto& [text, entry] : llvm::zip_equal(texts, context.module.entryPoints)) {
    hasInlineSpirv |= llvm::StringRef(text).contains("\n#extension GL_EXT_spirv_intrinsics ");
    runWithStackForText(text, [&] { modules.push_back(compileWithGlslang(text, *entry, context)); });
  }
  context.passEnded("glslang");
  return finishModule(context, {joinModules(std::move(modules), context), hasInlineSpirv});
}

void checkForeignText(const std::string& text, lower::Context& context) {
  startGlslang();
  const ir::EntryPoint& entry = *context.module.entryPoints.front();
  const char* source = text.c_str();
  glslang::TShader shader(kLanguages[static_cast<unsigned>(entry.stage)]);
  shader.setStrings(&source, 1);
  const TBuiltInResource limits = resourceLimits();
  constexpr int kVersionWithoutDirective = 100;
  bool isValid = false;
  runWithStackForText(
      text, [&] { isValid = shader.parse(&limits, kVersionWithoutDirective, false, EShMsgSuppressWarnings); });
  if (isValid) return;
  const llvm::StringRef firstError = llvm::StringRef(shader.getInfoLog()).split('\n').first.trim();
  context.diagnostics.fatal(entry.function->range, CrossRefused, firstError);
}

}  // namespace hlsl2x::routes
