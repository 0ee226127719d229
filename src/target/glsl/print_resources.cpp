// Declarations of resources, and the names through which code reaches them.
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/host_needs.h"
#include "ir/queries.h"
#include "link/bindings.h"
#include "support/platform/stack.h"
#include "target/glsl/printer.h"
#include "target/vulkan/image_format.h"

namespace hlsl2x::glsl {
namespace {

HLSL2X_WARNING(ManyUniformBlocks, "uniform-blocks",
               "'{0}' is past the {1} uniform blocks that {2} guarantees a stage, so some drivers will not link it");

using ir::Expr;
using ir::ObjectKind;
using ir::ResourceRole;
using ir::ScalarKind;
using ir::Variable;

constexpr llvm::StringRef kShadowView = "shadow";
constexpr llvm::StringRef kWriteView = "write";

const ir::Object& objectOf(const Variable& variable) { return variable.type->withoutArrays()->object; }

/// The format that an image's element type suggests, where the declaration must name one.
std::string guessFormat(const ir::Type* texture, bool isEs) {
  const ScalarKind kind = ir::texelKind(texture);
  const bool holdsDoubles = texture->element->isNumeric() && texture->element->scalar == ScalarKind::Double;
  const uint64_t leaves = ir::leafCount(texture->element) * (holdsDoubles ? 2 : 1);
  const ir::Normalisation normalisation = texture->object.normalisation;
  const bool normalised = normalisation != ir::Normalisation::None;
  const bool hasFewChannels = leaves == 1 ? !(isEs && normalised) : leaves == 2 && !isEs;
  const std::string channels("rgba", hasFewChannels ? leaves : 4);
  if (normalised) return channels + (normalisation == ir::Normalisation::Unorm ? "8" : "8_snorm");
  return channels + (ir::isFloat(kind) ? "32f" : ir::isSigned(kind) ? "32i" : "32ui");
}

}  // namespace

bool isNamelessBlock(const Variable& variable) {
  return variable.binding && !variable.binding->qualifiesMembers &&
         (variable.binding->role == ResourceRole::Block || variable.binding->role == ResourceRole::Globals);
}

void Printer::writeResource(const Variable& variable) {
  moveTo(variable.range);
  const ir::Type* type = variable.type->withoutArrays();
  const VariableUsage& usage = usage_.of(variable);
  if (link::descriptorCount(variable.type) == 0) require(Feature::UnboundedArrays);

  if (type->object.access == ir::Access::RasterizerOrdered && entry_.stage == Stage::Pixel) require(Feature::Interlock);

  switch (type->object.kind) {
    case ObjectKind::ConstantBuffer:
    case ObjectKind::TextureBuffer: return writeBlockResource(variable);
    case ObjectKind::StructuredBuffer:
      writeBufferView(variable, {}, type->element);
      if (usage.counted) writeBufferView(variable, kCounterView, ir::uintType());
      return;
    case ObjectKind::ByteAddressBuffer:
      writeBufferView(variable, {}, ir::uintType());
      for (unsigned bit = 0; usage.wordKinds >> bit != 0; ++bit)
        if (const auto kind = static_cast<ScalarKind>(bit);
            (usage.wordKinds >> bit & 1) != 0 && kind != ScalarKind::UInt)
          writeBufferView(variable, wordView(kind), ir::scalarType(kind));
      return;
    case ObjectKind::Texture:
      return type->object.writable() ? writeImageResource(variable) : writeTextureResource(variable);
    default: break;
  }

  if (type->is(ObjectKind::SpirvType)) return refuse("a resource of an inline SPIR-V type");
  const bool isScene = type->is(ObjectKind::AccelerationStructure);
  if (isScene && !requirements_.contains(Feature::RayStage)) require(Feature::RayQuery);
  if (!isScene && !dialect_.isVulkan()) return;
  writeCommented(*variable.annotations, [&] {
    writeLayout(slotQualifiers(variable.binding->slot));
    out << "uniform "
        << (isScene                         ? "accelerationStructureEXT"
            : type->is(ObjectKind::Sampler) ? "sampler"
                                            : "samplerShadow");
    writeResourceName(variable);
  });
}

void Printer::writeBlockResource(const Variable& variable) {
  ir::Binding& binding = *variable.binding;
  const ir::Type* type = variable.type->withoutArrays();
  const bool isPushConstant = binding.role == ResourceRole::PushConstant && dialect_.isVulkan();
  const bool isRecord = binding.role == ResourceRole::ShaderRecord;
  const bool isStorage = type->is(ObjectKind::TextureBuffer) || isRecord;
  if (isStorage) require(isRecord ? Feature::RayStage : Feature::StorageBuffers);
  if (!isStorage && !dialect_.isVulkan()) countUniformBlocks(variable);

  Qualifiers qualifiers = isPushConstant ? Qualifiers{"push_constant"}
                          : isRecord     ? Qualifiers{"shaderRecordEXT"}
                                         : slotQualifiers(binding.slot);
  qualifiers.insert(qualifiers.begin(), ruleName(binding.rule));
  const llvm::StringRef suffix = binding.qualifiesMembers ? profilePrefix(entry_.stage) : "block";
  binding.apiName = isNamelessBlock(variable) ? variable.name : uniqueName(variable.name, suffix);
  out.blankLine();
  writeComment(*variable.annotations);
  writeLayout(qualifiers);
  out << (isStorage ? "readonly buffer " : "uniform ") << binding.apiName;
  writeFields(*type->element->record, true);
  if (isNamelessBlock(variable))
    out << ';';
  else
    writeResourceName(variable);
  out.endLine();
  out.blankLine();
}

void Printer::countUniformBlocks(const Variable& variable) {
  const uint64_t guaranteed = !dialect_.isEs() && dialect_.version >= 430 ? 14 : 12;
  const uint64_t before = std::exchange(uniformBlocks_, uniformBlocks_ + link::descriptorCount(variable.type));
  if (before <= guaranteed && uniformBlocks_ > guaranteed)
    context.diagnostics.report(variable.range, ManyUniformBlocks, variable.name, guaranteed, dialect_);
}

void Printer::writeBufferView(const Variable& variable, llvm::StringRef view, const ir::Type* element) {
  ir::Binding& binding = *variable.binding;
  const bool isCounter = view == kCounterView;
  const bool isTyped = objectOf(variable).kind == ObjectKind::StructuredBuffer && !isCounter;
  const llvm::StringRef name = viewName(variable, view);
  const llvm::StringRef blockName = uniqueName(name, "block");
  require(Feature::StorageBuffers);

  Qualifiers qualifiers = slotQualifiers(isCounter ? *binding.counterSlot : binding.slot);
  qualifiers.insert(qualifiers.begin(), ruleName(isTyped ? binding.rule : ir::LayoutRule::Std430));
  addMatrixOrder(qualifiers, element, objectOf(variable).rowMajor);
  out.blankLine();
  if (view.empty()) {
    binding.apiName = blockName;
    writeComment(*variable.annotations);
  }
  writeLayout(qualifiers);
  if (!objectOf(variable).writable()) out << "readonly ";
  writeMemoryQualifiers(variable);
  out << "buffer " << blockName;
  out.openBlock();
  writeDeclarator(isCounter ? element : context.module.arrayType(element, 0), variable.type->isArray() ? "data" : name);
  endStatement();
  out.closeBlock();
  if (variable.type->isArray())
    writeResourceName(variable, view);
  else
    out << ';';
  out.endLine();
  out.blankLine();
}

void Printer::writeTextureResource(const Variable& variable) {
  const ir::Type* type = variable.type->withoutArrays();
  const VariableUsage& usage = usage_.of(variable);
  const bool isSubpass = type->object.dimension == ir::Dimension::Subpass && dialect_.isVulkan();
  // OpenGL declares a texture only as one of a pair.
  if (!dialect_.isVulkan() && !variable.binding->pairedTexture) return;

  Qualifiers qualifiers = slotQualifiers(variable.binding->slot);
  if (isSubpass) {
    qualifiers.push_back("input_attachment_index = " +
                         std::to_string(variable.annotations->inputAttachmentIndex.value_or(0)));
  }
  const auto declare = [&](llvm::StringRef view, bool shadow) {
    writeCommented(*variable.annotations, [&] {
      writeLayout(qualifiers);
      out << (!dialect_.isEs() ? "uniform " : variable.minPrecision ? "uniform mediump " : "uniform highp ");
      writeTextureType(type, isSubpass ? "subpassInput" : type->object.combined ? "sampler" : "texture", shadow);
      writeResourceName(variable, view);
    });
  };
  const bool shadow = type->object.combined && (usage.compared || type->object.depth);
  const bool both = shadow && usage.read && dialect_.isVulkan();
  declare({}, shadow && !both);
  if (both) declare(kShadowView, true);
}

void Printer::writeImageResource(const Variable& variable) {
  const VariableUsage& usage = usage_.of(variable);
  if (objectOf(variable).access == ir::Access::Feedback) return refuse("a sampler feedback texture");
  require(Feature::Images);
  Qualifiers qualifiers = slotQualifiers(variable.binding->slot);
  std::string format = imageFormat(variable);
  needImageFormat(context.module, variable, format);
  if (!format.empty())
    qualifiers.push_back(std::move(format));
  else if (usage.read)
    require(Feature::UnformattedLoads);

  const auto declare = [&](llvm::StringRef view, const char* access) {
    writeCommented(*variable.annotations, [&] {
      writeLayout(qualifiers);
      out << "uniform " << access;
      writeMemoryQualifiers(variable);
      if (dialect_.isEs()) out << "highp ";
      writeTextureType(variable.type->withoutArrays(), "image", false);
      writeResourceName(variable, view);
    });
  };
  const bool splits = splitsReadsFromWrites(variable);
  declare({}, !usage.read ? "writeonly " : !usage.written || splits ? "readonly " : "");
  if (splits) declare(kWriteView, "writeonly ");
}

std::string Printer::imageFormat(const Variable& variable) {
  const VariableUsage& usage = usage_.of(variable);
  const ir::Type* texture = variable.type->withoutArrays();
  const bool isStated = usage.atomics || !variable.annotations->imageFormat.empty();
  const bool needsFormat = dialect_.isEs() || (usage.read && !context.options.vulkan.unknownImageFormat);
  if (!dialect_.isVulkan() && !isStated) return needsFormat ? guessFormat(texture, dialect_.isEs()) : "";

  const vulkan::ImageFormat& format = vulkan::imageFormatOf(variable, usage.atomics, context);
  const llvm::StringRef name = format.glslName;
  if (name.empty()) return dialect_.isEs() ? guessFormat(texture, true) : "";
  if (format.extended) require(Feature::ImageFormats);
  return name.str();
}

// ESSL lets one declaration both read and write only the formats of a single word.
bool Printer::splitsReadsFromWrites(const Variable& variable) {
  const VariableUsage& usage = usage_.of(variable);
  return dialect_.isEs() && usage.read && usage.written && !imageFormat(variable).starts_with("r32");
}

void Printer::writeResourceName(const Variable& variable, llvm::StringRef view) {
  out << ' ' << viewName(variable, view);
  writeArraySizes(variable.type);
  out << ';';
}

// Direct3D's barriers order all accesses within a group; GLSL's order only those of coherent variables.
void Printer::writeMemoryQualifiers(const Variable& variable) {
  const ir::Object& object = objectOf(variable);
  const bool isShared = variable.annotations->globallyCoherent || object.access == ir::Access::RasterizerOrdered ||
                        usage_.hasDeviceBarrier;
  if (object.writable() && (isShared || (object.kind == ObjectKind::Texture && splitsReadsFromWrites(variable))))
    out << "coherent ";
}

Printer::Qualifiers Printer::slotQualifiers(DescriptorSlot slot) {
  limit("the descriptor set", slot.set, kHighestSet);
  limit("the binding", slot.binding, kHighestBinding);
  Qualifiers qualifiers;
  if (dialect_.isVulkan()) qualifiers.push_back("set = " + std::to_string(slot.set));
  if (dialect_.has(Feature::Bindings)) qualifiers.push_back("binding = " + std::to_string(slot.binding));
  return qualifiers;
}

llvm::StringRef Printer::viewName(const Variable& variable, llvm::StringRef view) {
  if (view.empty()) return variable.name;
  llvm::StringRef& name = views_[{&variable, view}];
  if (name.empty()) name = uniqueName(variable.name, view);
  return name;
}

void Printer::writeHandle(const Expr& handle, llvm::StringRef view) {
  HLSL2X_ENSURE_STACK(writeHandle(handle, view));
  if (handle.is(ir::ExprKind::Variable)) {
    out << viewName(*handle.variable, view);
    return;
  }
  writeHandle(*handle.operand(0), view);
  writeSubscript(*handle.operand(1));
}

void Printer::writeBufferData(const Expr& buffer, llvm::StringRef view) {
  writeHandle(buffer, view);
  if (!buffer.is(ir::ExprKind::Variable)) out << ".data";
}

llvm::StringRef Printer::wordView(ScalarKind kind) {
  return kind == ScalarKind::UInt ? "" : ir::nameOf(kind).split('_').first;
}

llvm::StringRef Printer::textureView(const Expr& use) {
  const Variable& variable = *ir::rootVariable(use.operand(0));
  if (use.is(ir::Intrinsic::TexelStore)) return splitsReadsFromWrites(variable) ? kWriteView : "";
  const bool compares = ir::takesTexOperands(use.intrinsic) && use.given(ir::Tex::Compare);
  return compares && usage_.of(variable).read && dialect_.isVulkan() ? kShadowView : "";
}

}  // namespace hlsl2x::glsl
