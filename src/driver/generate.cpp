#include "driver/generate.h"

#include "hlsl2x/settings.h"
#include "support/internal_error.h"
#include "support/parts.h"
#include "target/dxil/dxil.h"
#include "target/glsl/glsl.h"
#include "target/msl/msl.h"
#include "target/routes/finish_module.h"
#include "target/routes/glslang/glslang.h"
#include "target/routes/spirv_cross/cross.h"
#include "target/spirv/spirv.h"
#include "target/wgsl/wgsl.h"

namespace hlsl2x::driver {
namespace {

HLSL2X_ERROR(WrongRoute, "wrong-route", "the target '{0}' cannot be reached through {1}");
HLSL2X_ERROR(OnlyForDxil, "root-signature-target", "a root signature alone can only be written for the target 'dxil'");
HLSL2X_ERROR(OptionNeedsModel, "option-shader-model", "for DXIL, {0} needs shader model 6.2 or later");

std::string generateDxil(lower::Context& context, const syntax::Unit& unit, DxilParts* parts, bool withListing) {
  if constexpr (kHasDxil) {
    const Options& options = context.options;
    if (options.target == Target::Llvm) return dxil::generateLlvm(context);
    if (options.shaderModel < kShaderModel6_2 && options.language.enable16BitTypes)
      context.diagnostics.fatal({}, OptionNeedsModel, "--enable-16bit-types");
    if (options.shaderModel < kShaderModel6_2 && !options.dxil.denormals.empty())
      context.diagnostics.fatal({}, OptionNeedsModel, "--denormals");
    return dxil::generate(context, unit.rootSignature.value_or(""), parts, withListing);
  } else {
    context.diagnostics.fatal({}, LeftOut, "this target needs LLVM", "HLSL2X_DXIL");
  }
}

std::string throughGlslang(lower::Context& context) {
  const Target target = context.options.target;
  if (target != Target::Spirv) context.diagnostics.fatal({}, WrongRoute, std::string(targetName(target)), "glslang");
  if constexpr (kHasGlslang) return routes::generateThroughGlslang(context);
  context.diagnostics.fatal({}, LeftOut, "this route needs glslang", "HLSL2X_GLSLANG");
}

std::string throughSpirvCross(lower::Context& context) {
  const Target target = context.options.target;
  if (isBinary(target) || isOneOf(target, Target::Llvm, Target::Wgsl))
    context.diagnostics.fatal({}, WrongRoute, std::string(targetName(target)), "SPIRV-Cross");
  if constexpr (kHasSpirvCross) {
    std::string text = routes::generateThroughSpirvCross(context);
    if (target != Target::Glsl && target != Target::Essl) return text;
    if constexpr (kHasGlslang) {
      routes::checkForeignText(text, context);
      return text;
    }
    context.diagnostics.fatal({}, LeftOut, "checking SPIRV-Cross's GLSL needs glslang", "HLSL2X_GLSLANG");
  }
  context.diagnostics.fatal({}, LeftOut, "this route needs SPIRV-Cross", "HLSL2X_SPIRV_CROSS");
}

}  // namespace

std::string generateRootSignature(const syntax::Unit& unit, const Options& options, Diagnostics& diagnostics) {
  if (options.target != Target::Dxil) diagnostics.fatal({}, OnlyForDxil);
  if constexpr (kHasDxil)
    return dxil::generateRootSignature(unit.rootSignature, {unit.rootSignatureLocation}, options, diagnostics);
  diagnostics.fatal({}, LeftOut, "this target needs LLVM", "HLSL2X_DXIL");
}

std::string generate(lower::Context& context, const syntax::Unit& unit, DxilParts* dxilParts, bool withListing) {
  if (context.options.route == Route::Glslang) return throughGlslang(context);
  if (context.options.route == Route::SpirvCross) return throughSpirvCross(context);
  switch (context.options.target) {
    case Target::VulkanGlsl:
    case Target::Glsl:
    case Target::Essl: return glsl::generate(context);
    case Target::Msl: return msl::generate(context);
    case Target::Wgsl: return wgsl::generate(context);
    case Target::Spirv: return routes::finishModule(context, spirv::generate(context));
    case Target::Dxil:
    case Target::Llvm: return generateDxil(context, unit, dxilParts, withListing);
  }
  internalError("unknown target");
}

}  // namespace hlsl2x::driver
