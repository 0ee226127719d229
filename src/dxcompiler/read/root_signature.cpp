#include "dxcompiler/read/root_signature.h"

#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/DXContainer.h>

#include "target/dxil/root_signature.h"

namespace hlsl2x::dxcompiler {
namespace {

namespace dxbc = llvm::dxbc;
namespace stored = llvm::dxbc::RTS0;
using dxil::ResourceClass;

/// The numbers by which the part names versions 1.0 and 1.2.
constexpr uint32_t kFirstVersion = 1;
constexpr uint32_t kLastVersion = 3;

void expectKnown(bool isKnown) {
  expect(isKnown, Outcome::BadRootSignature, "the root signature has an unknown value");
}

class RootSignatureReader {
 public:
  explicit RootSignatureReader(llvm::StringRef bytes) : bytes_(bytes), budget_(bytes.size(), 1) {}

  dxil::RootSignature read() {
    const auto header = readAt<stored::v1::RootSignatureHeader>(bytes_, 0);
    expectKnown(header.Version >= kFirstVersion && header.Version <= kLastVersion);
    result_.Version = header.Version;
    result_.Flags = header.Flags;
    for (uint64_t i = 0; i < header.NumParameters; ++i)
      readParameter(header.ParametersOffset + i * sizeof(stored::v1::RootParameterHeader));
    const size_t stride =
        header.Version == kLastVersion ? sizeof(stored::v3::StaticSampler) : sizeof(stored::v1::StaticSampler);
    for (uint64_t i = 0; i < header.NumStaticSamplers; ++i) readSampler(header.StaticSamplerOffset + i * stride);
    return std::move(result_);
  }

 private:
  bool hasFlags() const { return result_.Version != kFirstVersion; }
  uint32_t word(uint64_t offset, unsigned index) const { return readAt<uint32_t>(bytes_, offset + index * 4); }

  void readParameter(uint64_t offset) {
    const auto header = readAt<stored::v1::RootParameterHeader>(bytes_, offset);
    expectKnown(dxbc::isValidParameterType(header.ParameterType) &&
                dxbc::isValidShaderVisibility(header.ShaderVisibility));
    const auto type = static_cast<dxbc::RootParameterType>(header.ParameterType);
    const auto add = [&](auto parameter) {
      result_.ParametersContainer.addParameter(type, static_cast<dxbc::ShaderVisibility>(header.ShaderVisibility),
                                               parameter);
    };
    const uint32_t at = header.ParameterOffset;
    if (type == dxbc::RootParameterType::DescriptorTable) return add(readTable(word(at, 0), word(at, 1)));
    if (type == dxbc::RootParameterType::Constants32Bit)
      return add(llvm::mcdxbc::RootConstants{word(at, 0), word(at, 1), word(at, 2)});
    const uint32_t flags = hasFlags() ? word(at, 2) : 0;
    expectKnown(dxbc::isValidRootDesciptorFlags(flags));
    add(llvm::mcdxbc::RootDescriptor{word(at, 0), word(at, 1), flags});
  }

  llvm::mcdxbc::DescriptorTable readTable(uint32_t count, uint64_t at) {
    budget_.spend(count);
    const unsigned words = hasFlags() ? 6 : 5;
    llvm::mcdxbc::DescriptorTable table;
    for (uint32_t i = 0; i < count; ++i, at += words * 4) {
      const uint32_t flags = hasFlags() ? word(at, 4) : 0;
      expectKnown(dxbc::isValidRangeType(word(at, 0)) && dxbc::isValidDescriptorRangeFlags(flags));
      table.Ranges.push_back(
          {static_cast<ResourceClass>(word(at, 0)), word(at, 1), word(at, 2), word(at, 3), flags, word(at, words - 1)});
    }
    return table;
  }

  /// Only where it is bound is kept.
  void readSampler(uint64_t offset) {
    const auto given = readAt<stored::v1::StaticSampler>(bytes_, offset);
    expectKnown(dxbc::isValidSamplerFilter(given.Filter) && dxbc::isValidShaderVisibility(given.ShaderVisibility) &&
                llvm::all_of(std::array{given.AddressU, given.AddressV, given.AddressW}, dxbc::isValidAddress));
    result_.StaticSamplers.push_back({.ShaderRegister = given.ShaderRegister,
                                      .RegisterSpace = given.RegisterSpace,
                                      .ShaderVisibility = static_cast<dxbc::ShaderVisibility>(given.ShaderVisibility)});
  }

  llvm::StringRef bytes_;
  Budget budget_;
  dxil::RootSignature result_;
};

ResourceClass classOf(dxbc::PSV::ResourceType type) {
  using Type = dxbc::PSV::ResourceType;
  if (type == Type::Sampler) return ResourceClass::Sampler;
  if (type == Type::CBV) return ResourceClass::CBuffer;
  return llvm::is_contained({Type::SRVTyped, Type::SRVRaw, Type::SRVStructured}, type) ? ResourceClass::SRV
                                                                                       : ResourceClass::UAV;
}

/// The part starts with the stage's details and their size, then the number of resources and the size of each.
std::vector<dxil::UsedRange> readUsedRanges(llvm::StringRef state) {
  const uint64_t start = 4 + uint64_t{readAt<uint32_t>(state, 0)};
  const auto count = readAt<uint32_t>(state, start);
  std::vector<dxil::UsedRange> ranges;
  for (uint64_t i = 0; i < count; ++i) {
    const auto stride = readAt<uint32_t>(state, start + 4);
    const auto used = readAt<dxbc::PSV::v0::ResourceBindInfo>(bytesAt(state, start + 8 + i * stride, stride), 0);
    ranges.push_back({classOf(used.Type), used.Space, used.LowerBound, used.UpperBound, used.Type});
  }
  return ranges;
}

}  // namespace

void checkRootSignature(const Container& container) {
  const dxil::RootSignature signature = RootSignatureReader(container.part(kRootSignaturePart)).read();
  if (const std::string fault = dxil::findRootSignatureFault(signature); !fault.empty())
    throw Failure(Outcome::BadRootSignature, "in the root signature, " + fault);
  const PartView* code = container.find(kCodePart);
  if (!code) return;
  const Stage stage = readProgramPart(code->bytes).stage();
  const std::vector<dxil::UsedRange> ranges = readUsedRanges(container.part("PSV0"));
  for (const auto& [used, mismatch] : llvm::zip(ranges, dxil::findMismatches(signature, stage, ranges))) {
    if (!mismatch) continue;
    throw Failure(Outcome::BadRootSignature, llvm::Twine("the root signature ") + mismatch + " " +
                                                 dxil::registerName(used.resourceClass, used.first, used.space));
  }
}

}  // namespace hlsl2x::dxcompiler
