#include "syntax/preprocessor.h"

namespace hlsl2x::syntax {
namespace {

/// Engines test for DXC to choose the HLSL that we take too. The date is fixed, so that outputs are reproducible.
constexpr llvm::StringLiteral kAlwaysDefined = R"(#define __hlsl2x 1
#define __hlsl_dx_compiler 1
#define __DXC_VERSION_MAJOR 1
#define __DXC_VERSION_MINOR 9
#define __DXC_VERSION_RELEASE 2607
#define __DXC_VERSION_COMMITS 0
#define __SHADER_STAGE_PIXEL 0
#define __SHADER_STAGE_VERTEX 1
#define __SHADER_STAGE_GEOMETRY 2
#define __SHADER_STAGE_HULL 3
#define __SHADER_STAGE_DOMAIN 4
#define __SHADER_STAGE_COMPUTE 5
#define __SHADER_STAGE_LIBRARY 6
#define __SHADER_STAGE_MESH 13
#define __SHADER_STAGE_AMPLIFICATION 14
#define __DATE__ "Jan  1 1970"
#define __TIME__ "00:00:00"
)";

unsigned stageNumber(std::optional<Stage> stage) {
  switch (stage.value_or(Stage::Library)) {
    case Stage::Pixel: return 0;
    case Stage::Vertex: return 1;
    case Stage::Geometry: return 2;
    case Stage::Hull: return 3;
    case Stage::Domain: return 4;
    case Stage::Compute: return 5;
    case Stage::Mesh: return 13;
    case Stage::Amplification: return 14;
    default: return 6;
  }
}

unsigned spirvMinorVersion(const VulkanOptions& vulkan) {
  if (vulkan.spirvVersion != 0) return vulkan.spirvVersion % 10;
  return vulkan.version >= 13 ? 6 : vulkan.version == 12 ? 5 : vulkan.version == 11 ? 3 : 0;
}

}  // namespace

std::string predefinedMacros(const Options& options) {
  std::string text(kAlwaysDefined);
  const auto define = [&](const char* name, unsigned value) {
    text.append("#define ").append(name).append(" ").append(std::to_string(value)).append("\n");
  };
  define("__HLSL_VERSION", options.language.version);
  if (options.language.enable16BitTypes) define("__HLSL_ENABLE_16_BIT", 1);
  define("__SHADER_TARGET_STAGE", stageNumber(options.stage));
  define("__SHADER_TARGET_MAJOR", options.shaderModel / 10);
  define("__SHADER_TARGET_MINOR", options.shaderModel % 10);
  // GLSL and MSL count too: they stand in for `dxc -spirv` followed by SPIRV-Cross.
  if (!isDirect3D(options.target)) {
    define("__spirv__", 1);
    define("__SPIRV_MAJOR_VERSION__", 1);
    define("__SPIRV_MINOR_VERSION__", spirvMinorVersion(options.vulkan));
  }
  return text;
}

std::string commandLineMacros(const Options& options) {
  std::string text;
  for (const MacroDefinition& macro : options.language.macros) {
    std::string line = macro.value ? "#define " + macro.name + " " + *macro.value : "#undef " + macro.name;
    std::replace(line.begin(), line.end(), '\n', ' ');
    // The comment keeps a last backslash from joining the next line.
    text += line + " //\n";
  }
  return text;
}

}  // namespace hlsl2x::syntax
