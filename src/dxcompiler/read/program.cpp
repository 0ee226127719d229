#include "dxcompiler/read/program.h"

namespace hlsl2x::dxcompiler {
namespace {

using dxil::ResourceClass;
using dxil::ResourceShape;

/// The positions of a resource's fields. From kDetail on, they depend on its class.
enum ResourceField : uint8_t { kResourceId, kSymbol, kName, kSpace, kFirstRegister, kRegisterCount, kDetail };
constexpr size_t kSampleCount = 7;
constexpr size_t kSrvTags = 8;
constexpr size_t kHasCounter = 8;
constexpr size_t kUavTags = 10;

BoundResource readResource(Node fields, ResourceClass resourceClass) {
  BoundResource resource{{.name = fields[kName].text(),
                          .resourceClass = resourceClass,
                          .id = fields[kResourceId].number(),
                          .space = fields[kSpace].number(),
                          .firstRegister = fields[kFirstRegister].number(),
                          .count = fields[kRegisterCount].number()},
                         &fields[kSymbol].type().element()};
  dxil::BindingRow& row = resource.row;
  const uint32_t detail = fields[kDetail].number();
  if (resourceClass == ResourceClass::CBuffer) {
    row.shape = ResourceShape::CBuffer;
    resource.size = detail;
  } else if (resourceClass == ResourceClass::Sampler) {
    row.shape = ResourceShape::Sampler;
    resource.compares = detail == static_cast<uint32_t>(llvm::dxil::SamplerType::Comparison);
  } else {
    const bool isUav = resourceClass == ResourceClass::UAV;
    const Node element =
        fields[isUav ? kUavTags : kSrvTags].tagged(static_cast<uint32_t>(llvm::dxil::ExtPropTags::ElementType));
    row.shape = static_cast<ResourceShape>(detail);
    row.elementType = static_cast<dxil::ElementType>(element.number());
    row.hasCounter = isUav && fields[kHasCounter].number() != 0;
    row.sampleCount = isUav ? 0 : fields[kSampleCount].number();
  }
  return resource;
}

}  // namespace

std::vector<BoundResource> readResources(const Module& module) {
  const Node lists = module.firstNamed("dx.resources");
  std::vector<BoundResource> resources;
  for (const ResourceClass kind :
       {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV}) {
    const Node list = lists[static_cast<size_t>(kind)];
    for (size_t i = 0; i < list.size(); ++i) resources.push_back(readResource(list[i], kind));
  }
  return resources;
}

dxil::Flags flagsOf(Node entryPoint) { return {entryPoint[kEntryProperties].tagged(kFlagsTag).wideNumber()}; }

const char* creatorOf(const Module& module) { return module.firstNamed("llvm.ident")[0].text(); }

}  // namespace hlsl2x::dxcompiler
