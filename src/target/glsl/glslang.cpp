#include "target/glsl/glslang.h"

#include <algorithm>
#include <vector>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "support/internal_error.h"
#include "target/spirv/spirv.h"

namespace hlsl2x::glsl {
namespace {

/// In the order of Stage.
constexpr EShLanguage kLanguages[] = {EShLangVertex,   EShLangTessControl, EShLangTessEvaluation, EShLangGeometry,
                                      EShLangFragment, EShLangCompute,     EShLangTask,           EShLangMesh,
                                      EShLangRayGen,   EShLangIntersect,   EShLangAnyHit,         EShLangClosestHit,
                                      EShLangMiss,     EShLangCallable};

/// glslang's own limits are a small GPU's. Ours are Direct3D's, and have been checked.
TBuiltInResource resourceLimits() {
  TBuiltInResource limits = *GetDefaultResources();
  limits.maxComputeWorkGroupSizeZ = limits.maxComputeWorkGroupSizeX;
  limits.maxGeometryOutputVertices = limits.maxGeometryTotalOutputComponents;
  limits.minProgramTexelOffset = -32;
  limits.maxProgramTexelOffset = 31;
  return limits;
}

/// glslang gives a domain shader a default spacing and winding, which would contradict its hull shader's.
void dropTessellationDefaults(std::vector<uint32_t>& words) {
  constexpr size_t kHeaderWords = 5;
  constexpr uint32_t kOpExecutionMode = 16, kSpacingEqual = 1, kVertexOrderCcw = 5;
  for (auto at = words.begin() + kHeaderWords; at != words.end();) {
    const auto next = at + (*at >> 16);
    const bool isDefault = (*at & 0xFFFF) == kOpExecutionMode && (at[2] == kSpacingEqual || at[2] == kVertexOrderCcw);
    at = isDefault ? words.erase(at, next) : next;
  }
}

}  // namespace

std::string compileWithGlslang(const std::string& text, const ir::EntryPoint& entry, lower::Context& context) {
  // Its tables of built-ins take a tenth of a second to build, so they are kept for as long as the process lives.
  [[maybe_unused]] static const bool initialised = glslang::InitializeProcess();

  const VulkanOptions& options = context.options.vulkan;
  const EShLanguage language = kLanguages[static_cast<unsigned>(entry.stage)];
  const char* source = text.c_str();
  const std::string name = options.entryPointName.empty() ? entry.name.str() : options.entryPointName;
  constexpr int kGlslVersion = 460, kVulkanDialect = 100;
  const unsigned vulkanMinor = std::min(options.version % 10, 3u);

  glslang::TShader shader(language);
  shader.setStrings(&source, 1);
  shader.setEntryPoint(name.c_str());
  shader.setSourceEntryPoint("main");
  shader.setNanMinMaxClamp(true);
  shader.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, kVulkanDialect);
  shader.setEnvClient(glslang::EShClientVulkan,
                      static_cast<glslang::EShTargetClientVersion>(glslang::EShTargetVulkan_1_0 | vulkanMinor << 12));
  shader.setEnvTarget(glslang::EShTargetSpv, static_cast<glslang::EShTargetLanguageVersion>(
                                                 glslang::EShTargetSpv_1_0 | spirv::versionOf(options) % 10 << 8));

  const TBuiltInResource limits = resourceLimits();
  const auto messages = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
  if (!shader.parse(&limits, kGlslVersion, false, messages))
    internalError("glslang refused our GLSL: " + llvm::StringRef(shader.getInfoLog()).trim());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(messages))
    internalError("glslang could not link our GLSL: " + llvm::StringRef(program.getInfoLog()).trim());

  std::vector<uint32_t> words;
  glslang::SpvOptions writing;
  writing.generateDebugInfo = context.options.debugInfo;
  glslang::GlslangToSpv(*program.getIntermediate(language), words, &writing);
  if (entry.stage == Stage::Domain && entry.outputPrimitive == ir::Primitive::None) dropTessellationDefaults(words);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

}  // namespace hlsl2x::glsl
