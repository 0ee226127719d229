#include "target/dxil/root_signature.h"

#include <map>
#include <tuple>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/raw_ostream.h>

#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using llvm::dxbc::RootFlags;
using llvm::dxbc::RootParameterType;
using llvm::dxbc::ShaderVisibility;

constexpr uint32_t kFirstReservedSpace = 0xFFFFFFF0;
constexpr unsigned kVisibilities = static_cast<unsigned>(ShaderVisibility::Mesh) + 1;

/// Registers that one parameter, range or static sampler binds.
struct Span {
  ResourceClass resourceClass;
  ShaderVisibility visibility;
  uint32_t space;
  uint32_t first;
  uint64_t last;
  bool isRootDescriptor = false;
};

std::vector<Span> spansOf(const RootSignature& signature) {
  std::vector<Span> spans;
  const auto addOne = [&](ResourceClass resourceClass, ShaderVisibility visibility, const auto& item) {
    spans.push_back({resourceClass, visibility, item.RegisterSpace, item.ShaderRegister, item.ShaderRegister});
  };
  const llvm::mcdxbc::RootParametersContainer& parameters = signature.ParametersContainer;
  for (const llvm::mcdxbc::RootParameterInfo& parameter : parameters) {
    if (parameter.Type == RootParameterType::DescriptorTable) {
      for (const llvm::mcdxbc::DescriptorRange& range : parameters.getDescriptorTable(parameter.Location)) {
        const uint64_t last = uint64_t{range.BaseShaderRegister} + range.NumDescriptors - 1;
        spans.push_back({range.RangeType, parameter.Visibility, range.RegisterSpace, range.BaseShaderRegister,
                         range.NumDescriptors == kUnbounded ? kUnbounded : last});
      }
    } else if (parameter.Type == RootParameterType::Constants32Bit) {
      addOne(ResourceClass::CBuffer, parameter.Visibility, parameters.getConstant(parameter.Location));
    } else {
      const ResourceClass resourceClass = parameter.Type == RootParameterType::CBV   ? ResourceClass::CBuffer
                                          : parameter.Type == RootParameterType::SRV ? ResourceClass::SRV
                                                                                     : ResourceClass::UAV;
      addOne(resourceClass, parameter.Visibility, parameters.getRootDescriptor(parameter.Location));
      spans.back().isRootDescriptor = true;
    }
  }
  for (const llvm::mcdxbc::StaticSampler& sampler : signature.StaticSamplers)
    addOne(ResourceClass::Sampler, sampler.ShaderVisibility, sampler);
  return spans;
}

/// The spans that one stage sees, by their class, space and last register.
class VisibleSpans {
 public:
  /// Leaves out a span that overlaps an earlier one, and returns false.
  bool add(const Span& span) {
    const Span* next = firstFrom(span.resourceClass, span.space, span.first);
    if (next && next->first <= span.last) return false;
    spans_.emplace(std::tuple(span.resourceClass, span.space, span.last), span);
    return true;
  }

  /// The lowest span that holds this register or a later one.
  const Span* firstFrom(ResourceClass resourceClass, uint32_t space, uint32_t number) const {
    const auto found = spans_.lower_bound({resourceClass, space, number});
    if (found == spans_.end() || found->second.resourceClass != resourceClass) return nullptr;
    return found->second.space == space ? &found->second : nullptr;
  }

 private:
  std::map<std::tuple<ResourceClass, uint32_t, uint64_t>, Span> spans_;
};

bool isVisible(const Span& span, ShaderVisibility stage) {
  return span.visibility == ShaderVisibility::All || span.visibility == stage;
}

std::string findTableFault(const llvm::mcdxbc::DescriptorTable& table) {
  uint64_t next = 0;
  for (const llvm::mcdxbc::DescriptorRange& range : table) {
    if ((range.RangeType == ResourceClass::Sampler) != (table.Ranges.front().RangeType == ResourceClass::Sampler))
      return "a descriptor table cannot mix samplers with other resources";
    if (range.NumDescriptors == 0) return "numDescriptors cannot be 0";
    const bool appended = range.OffsetInDescriptorsFromTableStart == UINT32_MAX;
    const uint64_t start = appended ? next : range.OffsetInDescriptorsFromTableStart;
    if (start > UINT32_MAX) return "a range that follows an unbounded one needs an offset";
    next = range.NumDescriptors == kUnbounded ? uint64_t{UINT32_MAX} + 1 : start + range.NumDescriptors;
    if (next - 1 > UINT32_MAX) return "a descriptor table has more than 2^32 descriptors";
  }
  return {};
}

struct StageAccess {
  ShaderVisibility visibility;
  RootFlags denial;
};

StageAccess accessOf(Stage stage) {
  switch (stage) {
    case Stage::Vertex: return {ShaderVisibility::Vertex, RootFlags::DenyVertexShaderRootAccess};
    case Stage::Hull: return {ShaderVisibility::Hull, RootFlags::DenyHullShaderRootAccess};
    case Stage::Domain: return {ShaderVisibility::Domain, RootFlags::DenyDomainShaderRootAccess};
    case Stage::Geometry: return {ShaderVisibility::Geometry, RootFlags::DenyGeometryShaderRootAccess};
    case Stage::Pixel: return {ShaderVisibility::Pixel, RootFlags::DenyPixelShaderRootAccess};
    case Stage::Amplification: return {ShaderVisibility::Amplification, RootFlags::DenyAmplificationShaderRootAccess};
    case Stage::Mesh: return {ShaderVisibility::Mesh, RootFlags::DenyMeshShaderRootAccess};
    default: return {ShaderVisibility::All, RootFlags::None};
  }
}

/// What the signature does wrong with a resource, or null.
const char* findMismatch(const VisibleSpans& spans, const UsedRange& used) {
  using Type = llvm::dxbc::PSV::ResourceType;
  const Span* span = spans.firstFrom(used.resourceClass, used.space, used.first);
  if (!span || span->first > used.first) return "gives this stage no binding for";
  if (used.last != kUnbounded && span->last < used.last) return "has no single range for all of";
  const Type type = used.type;
  if (span->isRootDescriptor &&
      (type == Type::SRVTyped || type == Type::UAVTyped || type == Type::UAVStructuredWithCounter))
    return "needs a descriptor table, not a root descriptor, for";
  return nullptr;
}

}  // namespace

std::string registerName(ResourceClass resourceClass, uint32_t number, uint32_t space) {
  return "tubs"[static_cast<unsigned>(resourceClass)] + std::to_string(number) + ", space" + std::to_string(space);
}

std::string findRootSignatureFault(const RootSignature& signature) {
  for (const llvm::mcdxbc::DescriptorTable& table : signature.ParametersContainer.Tables)
    if (std::string fault = findTableFault(table); !fault.empty()) return fault;
  std::array<VisibleSpans, kVisibilities> stages;
  for (const Span& span : spansOf(signature)) {
    const std::string name = registerName(span.resourceClass, span.first, span.space);
    if (span.space >= kFirstReservedSpace) return "the space of " + name + " is reserved for the system";
    if (span.last > UINT32_MAX) return "the range from " + name + " runs past the last register";
    for (unsigned stage = 0; stage < kVisibilities; ++stage)
      if (isVisible(span, static_cast<ShaderVisibility>(stage)) && !stages[stage].add(span))
        return "the range from " + name + " overlaps an earlier one";
  }
  return {};
}

std::vector<const char*> findMismatches(const RootSignature& signature, Stage stage, llvm::ArrayRef<UsedRange> ranges) {
  const StageAccess access = accessOf(stage);
  VisibleSpans spans;
  for (const Span& span : spansOf(signature))
    if (isVisible(span, access.visibility)) spans.add(span);
  const bool denied = (signature.Flags & static_cast<uint32_t>(access.denial)) != 0;
  std::vector<const char*> mismatches;
  for (const UsedRange& used : ranges)
    mismatches.push_back(denied ? "has a DENY flag for this stage, which uses" : findMismatch(spans, used));
  return mismatches;
}

void checkRootSignature(const RootSignature& signature, SourceRange where, Stage stage, const Resources& resources,
                        Diagnostics& diagnostics) {
  auto bound = llvm::make_filter_range(resources, [](const Resource& resource) { return resource.isBound(); });
  std::vector<UsedRange> ranges;
  for (const Resource& each : bound)
    ranges.push_back({each.resourceClass, each.space(), each.firstRegister(), each.lastRegister(), each.bindingType()});
  for (const auto& [resource, mismatch] : llvm::zip(bound, findMismatches(signature, stage, ranges))) {
    if (!mismatch) continue;
    diagnostics
        .report(resource.variable->range.begin ? resource.variable->range : where, diag::RootSignatureMismatch,
                mismatch, resource.variable->name,
                registerName(resource.resourceClass, resource.firstRegister(), resource.space()))
        .note(where, diag::RootSignatureHere);
  }
}

std::string serialise(const RootSignature& signature) {
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  signature.write(out);
  return bytes;
}

}  // namespace hlsl2x::dxil
