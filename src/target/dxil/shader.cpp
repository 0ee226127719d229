#include "target/dxil/shader.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::dxil {

using ir::Primitive;

uint64_t Flags::features() const {
  using llvm::dxbc::FeatureFlags;
  uint64_t result = 0;
#define SHADER_FEATURE_FLAG(featureBit, moduleBit, name, text) result |= uint64_t{has(Flag::name)} << (featureBit);
#include <llvm/BinaryFormat/DXContainerConstants.def>
  if (has(Flag::LowPrecisionPresent))
    result |= static_cast<uint64_t>(has(Flag::NativeLowPrecisionMode) ? FeatureFlags::NativeLowPrecision
                                                                      : FeatureFlags::MinimumPrecision);
  return result;
}

void appendWords(llvm::SmallVectorImpl<uint32_t>& words, const ComponentSet& set, unsigned components) {
  for (unsigned first = 0; first < components; first += 32)
    words.push_back(static_cast<uint32_t>((set >> first & ComponentSet(UINT32_MAX)).to_ulong()));
}

uint32_t kindOf(Stage stage) { return static_cast<uint32_t>(llvm::find(kStagesByKind, stage) - kStagesByKind); }

uint32_t Shader::domain() const {
  return entry->inputPrimitive == Primitive::Isoline ? 1 : entry->inputPrimitive == Primitive::Triangle ? 2 : 3;
}

uint32_t Shader::partitioning() const {
  switch (entry->partitioning) {
    case ir::Partitioning::Integer: return 1;
    case ir::Partitioning::Pow2: return 2;
    case ir::Partitioning::FractionalOdd: return 3;
    case ir::Partitioning::FractionalEven: break;
  }
  return 4;
}

uint32_t Shader::inputPrimitive() const {
  switch (entry->inputPrimitive) {
    case Primitive::Point: return 1;
    case Primitive::Line: return 2;
    case Primitive::Triangle: return 3;
    case Primitive::LineAdjacency: return 6;
    case Primitive::TriangleAdjacency: return 7;
    default: return 7 + entry->inputControlPoints;
  }
}

uint32_t Shader::outputPrimitive() const {
  const Primitive primitive = entry->outputPrimitive;
  if (stage() == Stage::Mesh) return primitive == Primitive::Line ? 1 : 2;
  if (primitive == Primitive::Point) return 1;
  if (stage() == Stage::Geometry) return primitive == Primitive::Line ? 3 : 5;
  return primitive == Primitive::Line ? 2 : entry->clockwise ? 3 : 4;
}

uint32_t Shader::streamMask() const {
  uint32_t mask = usedStreams;
  for (const Element& element : signatures[SignatureKind::Output].elements) mask |= 1U << element.stream;
  return mask;
}

std::vector<const Resource*> boundResources(const Resources& resources, ResourceClass resourceClass) {
  std::vector<const Resource*> result;
  for (const Resource& resource : resources)
    if (resource.isBound() && resource.resourceClass == resourceClass) result.push_back(&resource);
  llvm::sort(result, [](const Resource* a, const Resource* b) { return a->id < b->id; });
  return result;
}

}  // namespace hlsl2x::dxil
