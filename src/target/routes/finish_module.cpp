#include "target/routes/finish_module.h"

#include "support/parts.h"
#include "target/routes/library_stack.h"
#include "target/routes/messages.h"
#include "target/routes/spirv_tools/spirv_tools.h"

namespace hlsl2x::routes {

std::string finishModule(lower::Context& context, spirv::WrittenModule module) {
  const VulkanOptions& options = context.options.vulkan;
  const bool isUntrusted = module.hasInlineSpirv && !options.trustInlineSpirv;
  if constexpr (kHasSpirvTools) {
    const auto verifyModule = [&](lower::Context&) {
      runWithStackFor(module.bytes.size(), [&] { verify(context, module); });
    };
    const auto optimiseModule = [&](lower::Context&) {
      runWithStackFor(module.bytes.size(), [&] { optimise(context, module.bytes); });
    };
    // The optimiser takes its input to be valid.
    if (options.verify || isUntrusted) context.run("verifyModule", {}, verifyModule);
    if (options.optimise) context.run("optimise", {}, optimiseModule);
    if (options.optimise && options.verify) context.run("verifyModule", {}, verifyModule);
  } else if (options.verify || options.optimise) {
    context.diagnostics.fatal({}, LeftOut, "validating or optimising SPIR-V needs SPIRV-Tools", "HLSL2X_SPIRV_TOOLS");
  } else if (isUntrusted) {
    const SourceRange where = context.module.entryPoints.front()->function->range;
    context.diagnostics.report(where, LeftOut, "checking inline SPIR-V needs SPIRV-Tools", "HLSL2X_SPIRV_TOOLS")
        .note(where, TrustUnchecked);
    throw CompilationStopped{};
  }
  return std::move(module.bytes);
}

}  // namespace hlsl2x::routes
