// The part of Globals that declares textures, samplers and buffers. Their names are the ones that DXC gives, since
// engines look for those through reflection.
#include <llvm/ADT/StringExtras.h>

#include "ir/host_needs.h"
#include "target/spirv/globals.h"
#include "target/spirv/messages.h"
#include "target/vulkan/image_format.h"

namespace hlsl2x::spirv {

using ir::Dimension;
using ir::ObjectKind;
using ir::ResourceRole;
using ir::Type;
using ir::Variable;

namespace {

SpvDim dimOf(Dimension dimension) {
  switch (dimension) {
    case Dimension::Buffer: return SpvDimBuffer;
    case Dimension::Texture1D: return SpvDim1D;
    case Dimension::Texture2D: return SpvDim2D;
    case Dimension::Texture3D: return SpvDim3D;
    case Dimension::Cube: return SpvDimCube;
    case Dimension::Subpass: break;
  }
  return SpvDimSubpassData;
}

void requireDimension(Features& features, const ir::Object& texture) {
  const bool storage = texture.writable();
  if (texture.dimension == Dimension::Buffer)
    features.require(storage ? SpvCapabilityImageBuffer : SpvCapabilitySampledBuffer);
  if (texture.dimension == Dimension::Texture1D)
    features.require(storage ? SpvCapabilityImage1D : SpvCapabilitySampled1D);
  if (texture.dimension == Dimension::Cube && texture.arrayed) features.require(SpvCapabilitySampledCubeArray);
  if (texture.dimension == Dimension::Subpass) features.require(SpvCapabilityInputAttachment);
  if (storage && texture.multisampled) features.require(SpvCapabilityStorageImageMultisample);
  if (storage && texture.multisampled && texture.arrayed) features.require(SpvCapabilityImageMSArray);
}

/// `type.Name` for a cbuffer, and otherwise such as `type.StructuredBuffer.Light`.
std::string blockName(const Variable& buffer) {
  const ResourceRole role = buffer.binding->role;
  if (role == ResourceRole::Block || role == ResourceRole::Globals) return ("type." + buffer.name).str();
  const Type* type = buffer.type->withoutArrays();
  const std::string whole = ir::describe(type);
  const llvm::StringRef kind =
      role == ResourceRole::PushConstant ? "PushConstant" : llvm::StringRef(whole).split('<').first;
  if (type->is(ObjectKind::ByteAddressBuffer)) return ("type." + kind).str();
  return ("type." + kind + "." + ir::describe(type->element)).str();
}

/// As SPV_GOOGLE_user_type has it: `texture2d:<float4>`.
std::string userTypeName(const Variable& resource) {
  const Type* type = resource.type->withoutArrays();
  if (type->is(ObjectKind::ConstantBuffer)) return "cbuffer";
  if (type->is(ObjectKind::TextureBuffer)) return "tbuffer";
  std::string whole = ir::describe(type);
  llvm::erase(whole, ' ');
  const auto [name, arguments] = llvm::StringRef(whole).split('<');
  return name.lower() + (arguments.empty() ? "" : ":<") + arguments.str();
}

}  // namespace

Global Globals::declareResource(const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  if (type->is(ObjectKind::ByteAddressBuffer)) return viewOf(variable, ir::ScalarKind::UInt);

  Global global;
  if (link::hasTypedContents(type)) {
    global = declareBuffer(variable, layouts_.contentsOf(type, variable.binding->rule), blockName(variable));
  } else {
    global = type->is(ObjectKind::Texture) ? describeTexture(variable) : Global{.resourceType = types_.of(type)};
    global.storage = SpvStorageClassUniformConstant;
  }
  finishResource(global, variable);
  return global;
}

Global Globals::describeTexture(const Variable& variable) {
  const Type* type = variable.type->withoutArrays();
  const ir::Object& texture = type->object;
  if (texture.access == ir::Access::Feedback)
    context_.diagnostics.fatal(variable.range, NoEquivalent, "feedback textures");
  const ImageFormat& format = imageFormatOf(variable, uses_[variable.id].atomics, context_);
  needImageFormat(context_.module, variable, format.glslName);

  Features& features = assembler_.features;
  const ir::ScalarKind kind = ir::texelKind(type);
  requireDimension(features, texture);
  if (format.extended) features.require(SpvCapabilityStorageImageExtendedFormats);
  if (ir::bitWidth(kind) == 64) features.require(SpvCapabilityInt64ImageEXT);

  constexpr uint32_t kDepthUnknown = 2;
  const bool sampled = !texture.writable() && texture.dimension != Dimension::Subpass;
  const Id image =
      assembler_.type(SpvOpTypeImage, {types_.of(ir::scalarType(kind)), dimOf(texture.dimension), kDepthUnknown,
                                       texture.arrayed, texture.multisampled, sampled ? 1U : 2U, format.value});
  const bool combined = sampled && texture.dimension != Dimension::Buffer &&
                        (texture.combined || variable.annotations->combinedImageSampler);
  return {.resourceType = combined ? assembler_.type(SpvOpTypeSampledImage, {image}) : image,
          .imageType = image,
          .formatless = format.value == SpvImageFormatUnknown};
}

Global Globals::declareBuffer(const Variable& variable, const link::Layout& contents, const llvm::Twine& typeName) {
  const Type* type = variable.type->withoutArrays();
  const Id block = types_.block(contents, typeName);
  Global global{.wrapped = !contents.type->isStruct(), .resourceType = block, .contents = &contents};
  uint32_t decoration = SpvDecorationBlock;
  uint32_t access16 = SpvCapabilityStorageBuffer16BitAccess;

  if (variable.binding->role == ResourceRole::PushConstant) {
    global.storage = SpvStorageClassPushConstant;
    access16 = SpvCapabilityStoragePushConstant16;
  } else if (variable.binding->role == ResourceRole::ShaderRecord) {
    global.storage = SpvStorageClassShaderRecordBufferKHR;
    assembler_.features.require(SpvCapabilityRayTracingKHR);
  } else if (type->is(ObjectKind::ConstantBuffer)) {
    global.storage = SpvStorageClassUniform;
    access16 = SpvCapabilityUniformAndStorageBuffer16BitAccess;
  } else {
    const bool hasStorageClass = assembler_.features.version >= 13;
    global.storage = hasStorageClass ? SpvStorageClassStorageBuffer : SpvStorageClassUniform;
    if (!hasStorageClass) decoration = SpvDecorationBufferBlock;
    const size_t members = global.wrapped ? 1 : contents.members.size();
    for (uint32_t i = 0; i < members && !type->object.writable(); ++i)
      assembler_.decorateMember(block, i, SpvDecorationNonWritable);
  }
  assembler_.decorate(block, decoration);
  require16BitAccess(contents.type, access16);
  return global;
}

void Globals::bind(Global& global, const Variable& variable, DescriptorSlot slot, const llvm::Twine& name) {
  global.resource = variable.type->withoutArrays();
  global.id = assembler_.variable(global.storage, types_.inArraysOf(variable.type, global.resourceType));
  assembler_.name(global.id, name);
  if (global.storage == SpvStorageClassPushConstant || global.storage == SpvStorageClassShaderRecordBufferKHR) return;
  assembler_.decorate(global.id, SpvDecorationDescriptorSet, {slot.set});
  assembler_.decorate(global.id, SpvDecorationBinding, {slot.binding});
}

void Globals::finishResource(Global& global, const Variable& variable) {
  const ir::Annotations& annotations = *variable.annotations;
  const VulkanOptions& options = context_.options.vulkan;
  // A decoration can only name what is declared before its target.
  const bool linksCounter = options.reflectionDecorations && variable.binding->counterSlot;
  const Id counter = linksCounter ? counterOf(variable).id : 0;
  bind(global, variable, variable.binding->slot, variable.name);

  const ir::Object& object = global.resource->object;
  global.coherent = annotations.globallyCoherent || object.access == ir::Access::RasterizerOrdered;
  if (global.coherent && !options.vulkanMemoryModel) assembler_.decorate(global.id, SpvDecorationCoherent);
  if (annotations.inputAttachmentIndex)
    assembler_.decorate(global.id, SpvDecorationInputAttachmentIndex, {*annotations.inputAttachmentIndex});
  if (variable.minPrecision) assembler_.decorate(global.id, SpvDecorationRelaxedPrecision);
  types_.applyInlineSpirv(annotations, global.id);

  if (!options.reflectionDecorations) return;
  assembler_.features.requireExtension("SPV_GOOGLE_hlsl_functionality1", 14);
  assembler_.features.requireExtension("SPV_GOOGLE_user_type");
  WordList operands{global.id, SpvDecorationUserTypeGOOGLE};
  appendText(operands, userTypeName(variable));
  assembler_.annotate(SpvOpDecorateString, operands);
  if (linksCounter) assembler_.annotate(SpvOpDecorateId, {global.id, SpvDecorationCounterBuffer, counter});
}

const link::Layout& Globals::layoutOfArray(ir::ScalarKind kind) {
  return layouts_.of(context_.module.arrayType(ir::scalarType(kind), 0), ir::LayoutRule::Scalar);
}

const Global& Globals::viewOf(const Variable& buffer, ir::ScalarKind kind) {
  auto& views = views_[&buffer];
  for (const Global* view : views)
    if (view->contents->element->type->scalar == kind) return *view;

  Global view = declareBuffer(buffer, layoutOfArray(kind), blockName(buffer));
  finishResource(view, buffer);
  if (view.resource->object.writable() && !views.empty()) {
    if (views.size() == 1) assembler_.decorate(views.front()->id, SpvDecorationAliased);
    assembler_.decorate(view.id, SpvDecorationAliased);
  }
  return *views.emplace_back(keep(view));
}

const Global& Globals::counterOf(const Variable& buffer) {
  if (const Global* known = counters_.lookup(&buffer)) return *known;
  Global counter = declareBuffer(buffer, layouts_.of(ir::uintType(), ir::LayoutRule::Scalar), "type.ACSBuffer.counter");
  assembler_.nameMember(counter.resourceType, 0, "counter");
  bind(counter, buffer, buffer.binding->counterSlot.value(), "counter.var." + buffer.name);
  return *(counters_[&buffer] = keep(counter));
}

const Global& Globals::pointeeOf(const Type* pointer) {
  const Global*& known = pointees_[pointer];
  if (known) return *known;
  assembler_.features.require(SpvCapabilityPhysicalStorageBufferAddresses);
  const link::Layout& contents = layouts_.contentsOf(pointer, pointerRule_);
  require16BitAccess(contents.type, SpvCapabilityStorageBuffer16BitAccess);

  // Only a member of a struct can declare a matrix's stride and order.
  const bool wrapped = contents.innermost().type->isMatrix();
  const Id type = wrapped ? types_.block(contents, "") : types_.inBuffer(contents);
  return *(known = keep({.storage = SpvStorageClassPhysicalStorageBuffer,
                         .wrapped = wrapped,
                         .resourceType = type,
                         .resource = pointer,
                         .contents = &contents}));
}

}  // namespace hlsl2x::spirv
