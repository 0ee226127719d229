// HLSL's inline SPIR-V, in the words of GL_EXT_spirv_intrinsics.
#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "ir/fold.h"
#include "target/glsl/printer.h"

namespace hlsl2x::glsl {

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
  writeSpirvRequirements(spirv);
  if (!spirv.instructionSet.empty()) {
    if (spirv.instructionSet != "GLSL.std.450") refuse(("the instruction set '" + spirv.instructionSet + "'").str());
    out << "set = \"GLSL.std.450\", ";
  }
  out << "id = " << *spirv.opcode << ')';
  out.endLine();
  writeType(function.result);
  out << ' ' << function.name;
  writeParameters(function);
  endDeclaration();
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
  if (spirv.storageClass || spirv.builtinInput || spirv.builtinOutput)
    return refuse("a variable with an inline SPIR-V storage class or built-in");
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

void Printer::writeExecutionMode(llvm::ArrayRef<uint32_t> words, const ir::InlineSpirv& requirements) {
  out << "spirv_execution_mode(";
  writeSpirvRequirements(requirements);
  llvm::interleave(words, [&](uint32_t word) { out << word; }, [&] { out << ", "; });
  out << ");";
}

void Printer::writeSpirvExecutionModes() {
  if (context.options.vulkan.maximalReconvergence && dialect_.isVulkan()) {
    constexpr uint32_t kMaximallyReconverges = 6023;
    writeExecutionMode(kMaximallyReconverges, {.extensions = {"SPV_KHR_maximal_reconvergence"}});
    out.comment("maximally_reconverges");
  }
  for (const ir::InlineSpirv* spirv : functionAttributes()) {
    for (const std::vector<uint32_t>& mode : spirv->executionModes) {
      writeExecutionMode(mode);
      out.endLine();
    }
  }
  for (const ir::Expr* call : usage_.executionModes) {
    moveTo(call->range);
    out << (call->is(ir::Intrinsic::ExecutionMode) ? "spirv_execution_mode(" : "spirv_execution_mode_id(");
    writeSpirvRequirements({});
    for (const ir::Expr* operand : call->operands) {
      const std::optional<int64_t> value = ir::evaluateInteger(operand);
      if (!value) refuse("an execution mode with a specialisation constant");
      out << (operand == call->operands.front() ? "" : ", ") << value.value_or(0);
    }
    out << ')';
    endDeclaration();
  }
}

}  // namespace hlsl2x::glsl
