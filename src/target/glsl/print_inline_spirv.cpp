// HLSL's inline SPIR-V, in the words of GL_EXT_spirv_intrinsics.
#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "ir/fold.h"
#include "target/glsl/printer.h"
#include "target/vulkan/features.h"
#include "target/vulkan/implied_capabilities.h"

namespace hlsl2x::glsl {
namespace {

ir::InlineSpirv withCapability(ir::InlineSpirv attributes, uint32_t implied) {
  if (implied != SpvCapabilityShader) attributes.capabilities.push_back(implied);
  return attributes;
}

}  // namespace

// GLSL can only attach capabilities and extensions to something else, so those of the entry point go with the first.
void Printer::writeSpirvRequirements(const ir::InlineSpirv& spirv) {
  require(Feature::InlineSpirv);
  llvm::SmallVector<llvm::StringRef> extensions(spirv.extensions.begin(), spirv.extensions.end());
  llvm::SmallVector<uint32_t> capabilities(spirv.capabilities.begin(), spirv.capabilities.end());
  if (!std::exchange(wroteSpirvRequirements_, true)) {
    for (const ir::InlineSpirv* other : functionAttributes()) {
      llvm::append_range(extensions, other->extensions);
      llvm::append_range(capabilities, other->capabilities);
    }
  }
  const auto writeList = [&](const char* name, auto& items, auto writeItem) {
    if (items.empty()) return;
    llvm::sort(items);
    items.erase(llvm::unique(items), items.end());
    out << name << " = [";
    llvm::interleave(items, writeItem, [&] { out << ", "; });
    out << "], ";
  };
  writeList("extensions", extensions, [&](llvm::StringRef extension) { out.quoted(extension); });
  writeList("capabilities", capabilities, [&](uint32_t capability) { out << capability; });
}

std::vector<const ir::InlineSpirv*> Printer::functionAttributes() const {
  std::vector<const ir::InlineSpirv*> found;
  for (const ir::Function* function : usage_.functions)
    if (const ir::InlineSpirv* spirv = function->annotations->spirv;
        spirv && !spirv->opcode && !llvm::is_contained(found, spirv))
      found.push_back(spirv);
  return found;
}

void Printer::writeSpirvInstruction(const ir::Function& function) {
  const ir::InlineSpirv& spirv = *function.annotations->spirv;
  out << "spirv_instruction(";
  writeSpirvRequirements(
      spirv.instructionSet.empty() ? withCapability(spirv, vulkan::capabilityOfInstruction(*spirv.opcode)) : spirv);
  if (!spirv.instructionSet.empty()) {
    // glslang takes the name of any other set for that of an extension too.
    if (spirv.instructionSet != "GLSL.std.450" && !spirv.instructionSet.starts_with("SPV_"))
      refuse(("the instruction set '" + spirv.instructionSet + "'").str());
    out << "set = ";
    out.quoted(spirv.instructionSet);
    out << ", ";
  }
  out << "id = " << *spirv.opcode << ')';
  out.endLine();
  writeSignature(function);
  endStatement();
}

// Debian's glslang lacks GL_EXT_texture_shadow_lod, which itself lacks some forms.
void Printer::writeSpirvComparison(const ir::Expr& use) {
  using ir::Tex;
  static constexpr std::pair<Tex, uint32_t> kOptional[] = {
      {Tex::Bias, SpvImageOperandsBiasMask},          {Tex::Level, SpvImageOperandsLodMask},
      {Tex::GradientX, SpvImageOperandsGradMask},     {Tex::GradientY, SpvImageOperandsGradMask},
      {Tex::Offset, SpvImageOperandsConstOffsetMask}, {Tex::MinLod, SpvImageOperandsMinLodMask}};
  ir::Expr* mask = builder_.i32(0);
  ir::ExprList arguments = {use.operand(Tex::Coordinate), use.operand(Tex::Compare), mask};
  for (const auto& [which, bit] : kOptional) {
    if (!use.given(which)) continue;
    mask->value.bits |= bit;
    arguments.push_back(use.operand(which));
  }

  const bool implicit = use.is(ir::Intrinsic::Sample);
  const llvm::StringRef name = implicit ? "sampleCompareImplicitEXT" : "sampleCompareExplicitEXT";
  target::TextBuffer code = std::exchange(out, {});
  require(Feature::InlineSpirv);
  out << "spirv_instruction(";
  if (use.given(Tex::MinLod)) out << "capabilities = [" << uint32_t{SpvCapabilityMinLod} << "], ";
  out << "id = " << uint32_t{implicit ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleDrefExplicitLod} << ") float "
      << name << '(';
  writeTextureType(use.operand(0)->type, "sampler", true);
  for (const ir::Expr* argument : arguments) {
    out << (argument == mask ? ", spirv_literal " : ", ");
    writeType(argument->type);
  }
  out << ')';
  instructions_.insert(context.module.arena.save(std::exchange(out, std::move(code)).take()));
  writeTextureCall(name, use, arguments);
}

void Printer::writeSpirvType(const ir::SpirvTypeDefinition& definition) {
  out << "spirv_type(";
  writeSpirvRequirements({});
  out << "id = " << definition.opcode;
  for (const ir::SpirvTypeDefinition::Operand& operand : definition.operands) {
    out << ", ";
    if (operand.literal)
      out << *operand.value;
    else
      refuse("an inline SPIR-V type with a type or a constant as operand");
  }
  out << ')';
}

void Printer::writeSpirvQualifiers(const ir::InlineSpirv& spirv) {
  const auto qualify = [&](const char* name, llvm::ArrayRef<uint32_t> words) {
    writeSpirvWords(name, words, spirv.builtinInput || spirv.builtinOutput ? ir::InlineSpirv{} : spirv);
    out << ' ';
  };
  if (spirv.builtinInput || spirv.builtinOutput) {
    const uint32_t builtIn = spirv.builtinInput ? *spirv.builtinInput : *spirv.builtinOutput;
    writeSpirvWords("spirv_decorate", {SpvDecorationBuiltIn, builtIn},
                    withCapability(spirv, vulkan::capabilityOfBuiltIn(builtIn)));
    out << ' ';
    if (spirv.builtinInput && entry_.stage == Stage::Pixel) qualify("spirv_decorate", SpvDecorationFlat);
    qualify("spirv_storage_class", spirv.builtinInput ? SpvStorageClassInput : SpvStorageClassOutput);
  } else if (spirv.storageClass) {
    qualify("spirv_storage_class", *spirv.storageClass);
  }
  for (const ir::SpirvDecoration& decoration : spirv.decorations) {
    if (!decoration.ids.empty()) return refuse("'vk::ext_decorate_id'");
    out << (decoration.strings.empty() ? "spirv_decorate(" : "spirv_decorate_string(");
    writeSpirvRequirements(spirv);
    out << decoration.decoration;
    for (const uint32_t literal : decoration.literals) out << ", " << literal;
    for (const llvm::StringRef text : decoration.strings) {
      out << ", ";
      out.quoted(text);
    }
    out << ") ";
  }
}

void Printer::writeSpirvWords(llvm::StringRef name, llvm::ArrayRef<uint32_t> words,
                              const ir::InlineSpirv& requirements) {
  out << name << '(';
  writeSpirvRequirements(requirements);
  llvm::interleave(words, [&](uint32_t word) { out << word; }, [&] { out << ", "; });
  out << ')';
}

void Printer::writeExecutionMode(llvm::ArrayRef<uint32_t> words, llvm::StringRef meaning,
                                 const ir::InlineSpirv& requirements) {
  writeSpirvWords("spirv_execution_mode", words, requirements);
  out << ';';
  out.comment(meaning);
}

void Printer::writeSpirvExecutionModes() {
  const bool includesHelpers = entry_.stage == Stage::Pixel && entry_.waveOpsIncludeHelperLanes && dialect_.isVulkan();
  if (includesHelpers) {
    writeExecutionMode(vulkan::kModeRequireFullQuads, "full_quads",
                       {.capabilities = {vulkan::kCapabilityQuadControl}, .extensions = {"SPV_KHR_quad_control"}});
  }
  if (includesHelpers || (context.options.vulkan.maximalReconvergence && dialect_.isVulkan())) {
    writeExecutionMode(vulkan::kModeMaximallyReconverges, "maximally_reconverges",
                       {.extensions = {"SPV_KHR_maximal_reconvergence"}});
  }
  for (const ir::InlineSpirv* spirv : functionAttributes())
    for (const std::vector<uint32_t>& mode : spirv->executionModes)
      writeExecutionMode(mode, {}, withCapability({}, vulkan::capabilityOfMode(mode.front())));
  for (const ir::Expr* call : usage_.executionModes) {
    moveTo(call->range);
    out << (call->is(ir::Intrinsic::ExecutionMode) ? "spirv_execution_mode(" : "spirv_execution_mode_id(");
    writeSpirvRequirements(
        withCapability({}, vulkan::capabilityOfMode(ir::evaluateInteger(call->operand(0)).value_or(0))));
    for (const ir::Expr* operand : call->operands) {
      const std::optional<int64_t> value = ir::evaluateInteger(operand);
      if (!value) refuse("an execution mode with a specialisation constant");
      out << (operand == call->operands.front() ? "" : ", ") << value.value_or(0);
    }
    out << ')';
    endStatement();
  }
}

}  // namespace hlsl2x::glsl
