#include "dxcompiler/reflection/resources.h"

#include <algorithm>
#include <cstring>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

namespace hlsl2x::dxcompiler {
namespace {

using dxil::ElementType;
using dxil::ResourceClass;
using dxil::ResourceShape;

constexpr unsigned kMaxObjectsPerByte = 4;
constexpr uint32_t kFirstValidatorWithUse = 5;
constexpr uint32_t kNoSlot = UINT32_MAX;

InputKind inputKindOf(const dxil::BindingRow& row) {
  const bool isUav = row.resourceClass == ResourceClass::UAV;
  switch (row.shape) {
    case ResourceShape::CBuffer: return InputKind::CBuffer;
    case ResourceShape::TBuffer: return InputKind::TBuffer;
    case ResourceShape::Sampler: return InputKind::Sampler;
    case ResourceShape::RawBuffer: return isUav ? InputKind::RWByteAddress : InputKind::ByteAddress;
    case ResourceShape::StructuredBuffer:
      return row.hasCounter ? InputKind::RWStructuredWithCounter
             : isUav        ? InputKind::RWStructured
                            : InputKind::Structured;
    case ResourceShape::RTAccelerationStructure: return InputKind::AccelerationStructure;
    case ResourceShape::FeedbackTexture2D:
    case ResourceShape::FeedbackTexture2DArray: return InputKind::FeedbackTexture;
    default: return isUav ? InputKind::RWTyped : InputKind::Texture;
  }
}

Dimension dimensionOf(ResourceShape shape) {
  switch (shape) {
    case ResourceShape::TypedBuffer:
    case ResourceShape::RawBuffer:
    case ResourceShape::StructuredBuffer: return Dimension::Buffer;
    case ResourceShape::Texture1D: return Dimension::Texture1D;
    case ResourceShape::Texture1DArray: return Dimension::Texture1DArray;
    case ResourceShape::Texture2D:
    case ResourceShape::FeedbackTexture2D: return Dimension::Texture2D;
    case ResourceShape::Texture2DArray:
    case ResourceShape::FeedbackTexture2DArray: return Dimension::Texture2DArray;
    case ResourceShape::Texture2DMS: return Dimension::Texture2DMS;
    case ResourceShape::Texture2DMSArray: return Dimension::Texture2DMSArray;
    case ResourceShape::Texture3D: return Dimension::Texture3D;
    case ResourceShape::TextureCube: return Dimension::TextureCube;
    case ResourceShape::TextureCubeArray: return Dimension::TextureCubeArray;
    default: return Dimension::Unknown;
  }
}

ReturnKind returnKindOf(ElementType type) {
  switch (type) {
    case ElementType::I16:
    case ElementType::I32:
    case ElementType::I64: return ReturnKind::Int;
    case ElementType::U16:
    case ElementType::U32:
    case ElementType::U64:
    case ElementType::PackedS8x32:
    case ElementType::PackedU8x32: return ReturnKind::UInt;
    case ElementType::F16:
    case ElementType::F32: return ReturnKind::Float;
    case ElementType::F64: return ReturnKind::Double;
    case ElementType::SNormF16:
    case ElementType::SNormF32:
    case ElementType::SNormF64: return ReturnKind::SNorm;
    case ElementType::UNormF16:
    case ElementType::UNormF32:
    case ElementType::UNormF64: return ReturnKind::UNorm;
    default: return ReturnKind::Mixed;
  }
}

BindingDescription describeBinding(const BoundResource& resource) {
  const dxil::BindingRow& row = resource.row;
  BindingDescription binding{.name = row.name.data(),
                             .kind = inputKindOf(row),
                             .firstRegister = row.firstRegister,
                             .count = row.count,
                             .dimension = dimensionOf(row.shape),
                             .space = row.space,
                             .id = row.id};
  if (row.count == dxil::kUnbounded && binding.kind != InputKind::CBuffer) binding.count = 0;
  if (binding.kind == InputKind::CBuffer || binding.kind == InputKind::TBuffer) {
    binding.flags = kInputIsUserPacked;
    return binding;
  }
  if (binding.kind == InputKind::Sampler) {
    binding.flags = resource.compares ? kInputCompares : 0;
    return binding;
  }
  const Type& object = resource.type->withoutArrays();
  binding.returnKind = returnKindOf(row.elementType);
  const bool hasSamples = row.shape == ResourceShape::Texture2DMS || row.shape == ResourceShape::Texture2DMSArray;
  binding.samples = row.shape == ResourceShape::StructuredBuffer          ? object.size
                    : hasSamples || row.shape == ResourceShape::RawBuffer ? row.sampleCount
                                                                          : UINT32_MAX;
  if (binding.kind != InputKind::Texture && binding.kind != InputKind::RWTyped) return binding;
  if (const Type& texel = object.element(); texel.isVector() && texel.count >= 2 && texel.count <= 4)
    binding.flags = static_cast<uint32_t>(texel.count - 1) << kInputComponentsShift;
  return binding;
}

}  // namespace

ReflectedVariable& ReflectedVariable::missing() {
  static ReflectedVariable variable({}, ReflectedType::missing(), ReflectedBuffer::missing());
  return variable;
}

Outcome ReflectedVariable::describe(VariableDescription* place) {
  return this == &missing() ? Outcome::Failed : give(description, place);
}

ReflectedBuffer& ReflectedBuffer::missing() {
  static ReflectedBuffer buffer;
  return buffer;
}

Outcome ReflectedBuffer::describe(BufferDescription* place) {
  if (this == &missing()) return Outcome::Failed;
  return give({name.c_str(), kind, static_cast<uint32_t>(variables.size()), size, 0}, place);
}

ID3D12ShaderReflectionVariable* ReflectedBuffer::variableAt(uint32_t index) {
  return index < variables.size() ? &variables[index] : &ReflectedVariable::missing();
}

ID3D12ShaderReflectionVariable* ReflectedBuffer::variableNamed(const char* wanted) {
  for (ReflectedVariable& variable : variables)
    if (wanted && std::strcmp(variable.description.name, wanted) == 0) return &variable;
  return &ReflectedVariable::missing();
}

ReflectedResources::ReflectedResources(llvm::StringRef bitcode)
    : module(bitcode, Bodies::Skipped), budget(bitcode.size(), kMaxObjectsPerByte), types_(module, budget) {
  const Node validator = module.firstNamed("dx.valver");
  recordsUse = validator[0].number() != 1 || validator[1].number() >= kFirstValidatorWithUse;
  const std::vector<BoundResource> resources = readResources(module);
  for (const BoundResource& resource : resources) {
    budget.spend(resource.row.name.size() / 16);
    positions_.try_emplace({static_cast<uint32_t>(resource.row.resourceClass), resource.row.id}, bindings.size());
    bindings.push_back({describeBinding(resource)});
  }
  for (const ResourceClass resourceClass : {ResourceClass::CBuffer, ResourceClass::UAV, ResourceClass::SRV}) {
    for (auto [resource, binding] : llvm::zip(resources, bindings)) {
      const ResourceShape shape = resource.row.shape;
      const bool hasContents =
          llvm::is_contained({ResourceShape::CBuffer, ResourceShape::TBuffer, ResourceShape::StructuredBuffer}, shape);
      if (resource.row.resourceClass != resourceClass || !hasContents) continue;
      ReflectedBuffer& buffer = buffers.emplace_back();
      buffer.name = resource.row.name;
      binding.contents = &buffer;
      shape == ResourceShape::StructuredBuffer ? addElement(buffer, resource) : addConstants(buffer, resource);
    }
  }
}

void ReflectedResources::addConstants(ReflectedBuffer& buffer, const BoundResource& resource) {
  const bool isTexture = resource.row.shape == ResourceShape::TBuffer;
  const uint32_t slot = isTexture ? kNoSlot : 0;
  const Type& contents = resource.type->withoutArrays();
  const Node annotation = types_.annotationOf(contents);
  uint32_t end = resource.size;
  for (size_t i = 0; i < contents.parts.size() && annotation[i + 1]; ++i) {
    const Node field = annotation[i + 1];
    ReflectedType& type = types_.reflect(*contents.parts[i], field, Packing::CBuffer);
    // An array of buffers has one variable, which is an array of one element.
    if (resource.type->isArray()) type.description.elements = 1;
    const bool isUsed = contents.parts.size() == 1 || !recordsUse || field.tagged(kUsedTag).number() != 0;
    const uint32_t offset = field.tagged(kOffsetTag).number();
    buffer.variables.emplace_back(VariableDescription{field.tagged(kNameTag).text(), offset, type.sizeInCBuffer,
                                                      isUsed ? kVariableIsUsed : 0, nullptr, slot, 0, slot, 0},
                                  type, buffer);
    if (isTexture) end = std::max(end, offset + type.sizeInCBuffer);
  }
  buffer.kind = isTexture ? BufferKind::Texture : BufferKind::Constant;
  buffer.size = static_cast<uint32_t>(llvm::alignTo(uint64_t{end}, dxil::kRegisterBytes));
}

void ReflectedResources::addElement(ReflectedBuffer& buffer, const BoundResource& resource) {
  for (const Type* type = resource.type; type->isArray(); type = &type->element()) buffer.name += "[0]";
  const Type& object = resource.type->withoutArrays();
  const Node element = types_.annotationOf(object)[1];
  buffer.kind = BufferKind::Structured;
  buffer.size = object.size;
  buffer.variables.emplace_back(
      VariableDescription{"$Element", 0, object.size, kVariableIsUsed, nullptr, kNoSlot, 0, kNoSlot, 0},
      element ? types_.reflect(object.element(), element, Packing::Structured) : types_.unknown(), buffer);
}

const ReflectedBinding& ReflectedResources::binding(uint32_t resourceClass, uint32_t id) const {
  const auto found = positions_.find({resourceClass, id});
  expectIntact(found != positions_.end());
  return bindings[found->second];
}

Outcome ReflectedResources::getBindingNamed(const char* name, BindingDescription* place) const {
  if (!name) return Outcome::BadArgument;
  for (const ReflectedBinding& each : bindings)
    if (std::strcmp(each.description.name, name) == 0) return give(each.description, place);
  return Outcome::NotFound;
}

ID3D12ShaderReflectionConstantBuffer* ReflectedResources::bufferNamed(const char* name) {
  for (ReflectedBuffer& buffer : buffers)
    if (name && buffer.name == name) return &buffer;
  return &ReflectedBuffer::missing();
}

ID3D12ShaderReflectionVariable* ReflectedResources::variableNamed(const char* name) {
  for (ReflectedBuffer& buffer : buffers)
    if (auto* found = buffer.variableNamed(name); found != &ReflectedVariable::missing()) return found;
  return &ReflectedVariable::missing();
}

}  // namespace hlsl2x::dxcompiler
