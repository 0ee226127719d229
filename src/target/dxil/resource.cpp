#include "target/dxil/resource.h"

#include "link/bindings.h"

namespace hlsl2x::dxil {
namespace {

using ir::ObjectKind;
using ir::ScalarKind;

ResourceShape textureShape(const ir::Object& object) {
  const auto either = [&](ResourceShape single, ResourceShape layered) { return object.arrayed ? layered : single; };
  if (object.combined) return ResourceShape::Invalid;
  if (object.access == ir::Access::Feedback)
    return either(ResourceShape::FeedbackTexture2D, ResourceShape::FeedbackTexture2DArray);
  switch (object.dimension) {
    case ir::Dimension::Buffer: return ResourceShape::TypedBuffer;
    case ir::Dimension::Texture1D: return either(ResourceShape::Texture1D, ResourceShape::Texture1DArray);
    case ir::Dimension::Texture2D:
      return object.multisampled ? either(ResourceShape::Texture2DMS, ResourceShape::Texture2DMSArray)
                                 : either(ResourceShape::Texture2D, ResourceShape::Texture2DArray);
    case ir::Dimension::Texture3D: return ResourceShape::Texture3D;
    case ir::Dimension::Cube: return either(ResourceShape::TextureCube, ResourceShape::TextureCubeArray);
    case ir::Dimension::Subpass: break;
  }
  return ResourceShape::Invalid;
}

void describeTexel(Resource& resource, const ir::Type* texture) {
  const ir::Type* leaf = texture->element;
  while (!leaf->isNumeric()) leaf = ir::partType(leaf);
  resource.components = static_cast<uint32_t>(ir::leafCount(texture->element));
  // No format has bools or 64-bit components: they are kept in uints.
  const bool carried = leaf->scalar == ScalarKind::Bool || ir::bitWidth(leaf->scalar) == 64;
  resource.elementType = elementTypeOf(carried ? ScalarKind::UInt : leaf->scalar);
  if (carried || texture->object.normalisation == ir::Normalisation::None) return;
  const bool isUnsigned = texture->object.normalisation == ir::Normalisation::Unorm;
  // The validator refuses normalised halves.
  if (ir::isFloat(leaf->scalar)) resource.elementType = isUnsigned ? ElementType::UNormF32 : ElementType::SNormF32;
}

ResourceClass classOf(const ir::Type* type) {
  switch (link::registerClassOf(type)) {
    case 'b': return ResourceClass::CBuffer;
    case 's': return ResourceClass::Sampler;
    case 'u': return ResourceClass::UAV;
    default: return ResourceClass::SRV;
  }
}

}  // namespace

ElementType elementTypeOf(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return ElementType::I1;
    case ScalarKind::Int16: return ElementType::I16;
    case ScalarKind::UInt16: return ElementType::U16;
    case ScalarKind::Int: return ElementType::I32;
    case ScalarKind::UInt: return ElementType::U32;
    case ScalarKind::Half: return ElementType::F16;
    case ScalarKind::Float: return ElementType::F32;
    default: return ElementType::Invalid;
  }
}

ScalarKind narrowed(ScalarKind kind) {
  return ir::isFloat(kind) ? ScalarKind::Half : ir::integerKind(16, ir::isSigned(kind));
}

ir::LayoutRule layoutRuleOf(const ir::Type* buffer) {
  const bool inRegisters = buffer->is(ObjectKind::ConstantBuffer) || buffer->is(ObjectKind::TextureBuffer);
  return inRegisters ? ir::LayoutRule::Direct3DConstant : ir::LayoutRule::Scalar;
}

Resource describeResource(const ir::Variable& variable, link::Layouts& layouts) {
  const ir::Type* type = variable.type->withoutArrays();
  Resource resource{&variable, classOf(type)};
  const uint32_t count = link::descriptorCount(variable.type);
  resource.count = count == 0 ? kUnbounded : count;
  switch (type->object.kind) {
    case ObjectKind::Texture:
      resource.shape = textureShape(type->object);
      if (!resource.isFeedback()) describeTexel(resource, type);
      break;
    case ObjectKind::Sampler:
    case ObjectKind::ComparisonSampler: resource.shape = ResourceShape::Sampler; break;
    case ObjectKind::ConstantBuffer:
      resource.shape = ResourceShape::CBuffer;
      resource.size = layouts.contentsOf(type, layoutRuleOf(type)).size;
      break;
    case ObjectKind::TextureBuffer:
      resource.shape = ResourceShape::TBuffer;
      resource.elementType = ElementType::U32;
      resource.size = layouts.contentsOf(type, layoutRuleOf(type)).size;
      break;
    case ObjectKind::StructuredBuffer: {
      const link::Layout& contents = layouts.contentsOf(type, layoutRuleOf(type));
      resource.shape = ResourceShape::StructuredBuffer;
      resource.size = contents.stride;
      resource.hasCounter = type->object.access == ir::Access::Append || type->object.access == ir::Access::Consume;
      break;
    }
    case ObjectKind::ByteAddressBuffer: resource.shape = ResourceShape::RawBuffer; break;
    case ObjectKind::AccelerationStructure:
      resource.shape = ResourceShape::RTAccelerationStructure;
      resource.elementType = ElementType::I32;
      break;
    default: break;
  }
  return resource;
}

std::array<uint32_t, 2> Resource::properties() const {
  const bool counterOrComparison = hasCounter || object().kind == ObjectKind::ComparisonSampler;
  const uint32_t traits = static_cast<uint32_t>(shape) | isUav() << 12 | isOrdered() << 13 | isCoherent() << 14 |
                          counterOrComparison << 15 | isReorderCoherent << 16;
  if (isTyped()) return {traits, static_cast<uint32_t>(elementType) | components << 8 | (sampleCount() & 0xFF) << 16};
  return {traits, isFeedback() ? object().parameter : size};
}

llvm::dxbc::PSV::ResourceType Resource::bindingType() const {
  using Type = llvm::dxbc::PSV::ResourceType;
  switch (shape) {
    case ResourceShape::Sampler: return Type::Sampler;
    case ResourceShape::CBuffer: return Type::CBV;
    case ResourceShape::StructuredBuffer:
      return hasCounter ? Type::UAVStructuredWithCounter : isUav() ? Type::UAVStructured : Type::SRVStructured;
    case ResourceShape::RawBuffer:
    case ResourceShape::RTAccelerationStructure: return isUav() ? Type::UAVRaw : Type::SRVRaw;
    default: return isUav() ? Type::UAVTyped : Type::SRVTyped;
  }
}

}  // namespace hlsl2x::dxil
