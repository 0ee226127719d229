// The validator writes this part again from the module and compares the bytes, so even the order of its strings is
// fixed.
#include "target/dxil/runtime_data.h"

#include <algorithm>
#include <string>
#include <vector>

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Endian.h>

#include "link/mangle.h"
#include "target/dxil/root_signature.h"
#include "target/dxil/stage_sets.h"

namespace hlsl2x::dxil {
namespace {

using Words = llvm::SmallVector<uint32_t, 16>;
using SubobjectKind = ir::Subobject::Kind;

constexpr uint32_t kVersion = 0x10;
constexpr uint32_t kNone = UINT32_MAX;
enum TableType : uint32_t { kStrings = 1, kLists = 2, kResources = 3, kFunctions = 4, kBytes = 5, kSubobjects = 6 };
enum ResourceFlag : uint32_t { kCoherent = 1, kCounter = 2, kOrdered = 4, kWideAtomics = 16, kReorderCoherent = 32 };
/// Features that only a function has, and that the entry point which calls it gives a meaning.
constexpr uint64_t kUsesDerivatives = uint64_t{1} << 40, kNeedsGroup = uint64_t{1} << 41;
constexpr size_t kSubobjectWords = 6;

std::string bytesOf(llvm::ArrayRef<uint32_t> words) {
  std::string bytes(words.size() * sizeof(uint32_t), '\0');
  for (const auto [index, word] : llvm::enumerate(words))
    llvm::support::endian::write32le(bytes.data() + index * sizeof(uint32_t), word);
  return bytes;
}

/// Holds each distinct run of bytes once.
struct Pool {
  std::string bytes;
  llvm::StringMap<uint32_t> offsets;

  uint32_t add(llvm::StringRef item) {
    const auto [found, isNew] = offsets.try_emplace(item, bytes.size());
    if (isNew) bytes += item;
    return found->second;
  }
};

struct Table {
  Words rows;
  uint32_t count = 0;

  void add(llvm::ArrayRef<uint32_t> row) {
    rows.append(row.begin(), row.end());
    ++count;
  }
  std::string bytes() const {
    return count == 0 ? "" : bytesOf({count, static_cast<uint32_t>(rows.size_in_bytes() / count)}) + bytesOf(rows);
  }
};

/// What a function's code asks of the shader that runs it.
struct Needs {
  uint64_t features = 0;
  StageSet stages = kAllStages;
  unsigned model = kShaderModel6_0;
  llvm::SmallSetVector<uint32_t, 16> resources;  ///< Rows of their table.
  llvm::SmallSetVector<uint32_t, 4> callees;     ///< The offsets of their names.
};

/// A linker can restate some operations for an earlier model.
unsigned modelOf(const llvm::Instruction& call, Op op) {
  switch (op) {
    case Op::None:
    case Op::RawBufferLoad:
    case Op::RawBufferStore:
    case Op::HandleForLibrary:
    case Op::AnnotateHandle:
    case Op::QuadVote: return kShaderModel6_0;
    case Op::Atomic:
    case Op::AtomicCompareExchange: return call.getType()->isIntegerTy(64) ? kShaderModel6_6 : kShaderModel6_0;
    default: return firstShaderModel(op);
  }
}

unsigned modelOf(const Flags& flags) {
  const auto hasAny = [&](auto... wanted) { return (flags.has(wanted) || ...); };
  if (hasAny(Flag::SampleCmpWithGradientOrBias, Flag::ExtendedCommandInfo)) return kShaderModel6_8;
  if (hasAny(Flag::AdvancedTextureOps, Flag::WriteableMSAATextures)) return kShaderModel6_7;
  if (hasAny(Flag::AtomicInt64OnTypedResource, Flag::AtomicInt64OnGroupShared, Flag::AtomicInt64OnHeapResource,
             Flag::ResourceDescriptorHeapIndexing, Flag::SamplerDescriptorHeapIndexing))
    return kShaderModel6_6;
  if (hasAny(Flag::Raytracing_Tier_1_1, Flag::SamplerFeedback)) return kShaderModel6_5;
  if (hasAny(Flag::ShadingRate)) return kShaderModel6_4;
  if (flags.has(Flag::LowPrecisionPresent) && flags.has(Flag::NativeLowPrecisionMode)) return kShaderModel6_2;
  return hasAny(Flag::ViewID, Flag::Barycentrics) ? kShaderModel6_1 : kShaderModel6_0;
}

unsigned modelOf(const ir::EntryPoint& entry, bool usesDerivatives) {
  if (entry.waveSizeMax != 0) return kShaderModel6_8;
  if (entry.waveSizeMin != 0 || (usesDerivatives && link::hasThreadGroup(entry.stage))) return kShaderModel6_6;
  if (entry.stage == Stage::Mesh || entry.stage == Stage::Amplification) return kShaderModel6_5;
  return isRayStage(entry.stage) ? kShaderModel6_3 : kShaderModel6_0;
}

/// As D3D12_STATE_SUBOBJECT_TYPE numbers it.
uint32_t numberOf(SubobjectKind kind) {
  switch (kind) {
    case SubobjectKind::StateObjectConfig: return 0;
    case SubobjectKind::GlobalRootSignature: return 1;
    case SubobjectKind::LocalRootSignature: return 2;
    case SubobjectKind::Association: return 8;
    case SubobjectKind::ShaderConfig: return 9;
    case SubobjectKind::PipelineConfig: return 10;
    case SubobjectKind::TriangleHitGroup:
    case SubobjectKind::ProceduralHitGroup: return 11;
    case SubobjectKind::PipelineConfig1: break;
  }
  return 12;
}

class RuntimeDataWriter {
 public:
  explicit RuntimeDataWriter(const Program& program) : program_(program) { addString(""); }

  std::string write() {
    for (ResourceClass kind : {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV})
      for (const Resource* resource : boundResources(program_.resources, kind)) addResource(*resource);
    for (const llvm::Function& function : program_.module)
      if (isExternal(function)) addString(function.getName());
    for (const Entry& entry : program_.entries) {
      addFunction(*entry.function, &entry.shader);
      if (entry.patchConstantFunction) addFunction(*entry.patchConstantFunction, nullptr);
    }
    for (const ir::Subobject& subobject : program_.context.module.subobjects) addSubobject(subobject);
    return assemble({{kStrings, strings_.bytes},
                     {kResources, resources_.bytes()},
                     {kFunctions, functions_.bytes()},
                     {kLists, lists_.bytes},
                     {kBytes, bytes_.bytes},
                     {kSubobjects, subobjects_.bytes()}});
  }

 private:
  static std::string assemble(std::vector<std::pair<TableType, std::string>> tables) {
    std::erase_if(tables, [](const auto& table) { return table.second.empty(); });
    Words header = {kVersion, static_cast<uint32_t>(tables.size())};
    const size_t start = (header.size() + tables.size()) * sizeof(uint32_t);
    std::string contents;
    for (auto& [type, bytes] : tables) {
      header.push_back(start + contents.size());
      bytes.resize(llvm::alignTo(bytes.size(), sizeof(uint32_t)));
      contents += bytesOf({type, static_cast<uint32_t>(bytes.size())}) + bytes;
    }
    return bytesOf(header) + contents;
  }

  uint32_t addString(llvm::StringRef text) { return strings_.add(text.str() + '\0'); }
  uint32_t addList(llvm::ArrayRef<uint32_t> items) {
    return lists_.add(bytesOf({static_cast<uint32_t>(items.size())}) + bytesOf(items)) / sizeof(uint32_t);
  }
  uint32_t addSortedListOrNone(llvm::ArrayRef<uint32_t> items) {
    Words sorted(items);
    llvm::sort(sorted);
    return items.empty() ? kNone : addList(sorted);
  }

  void addResource(const Resource& resource) {
    const auto flag = [](ResourceFlag which, bool when) { return when ? which : 0U; };
    rowOfVariable_[resource.inLibrary] = resources_.count;
    resources_.add({static_cast<uint32_t>(resource.resourceClass), static_cast<uint32_t>(resource.shape), resource.id,
                    resource.space(), resource.firstRegister(), resource.lastRegister(), addString(resource.name()),
                    flag(kCoherent, resource.isCoherent()) | flag(kCounter, resource.hasCounter) |
                        flag(kOrdered, resource.isOrdered()) | flag(kWideAtomics, resource.hasWideAtomics) |
                        flag(kReorderCoherent, resource.isReorderCoherent)});
  }

  Needs needsOf(const llvm::Function& function) {
    const Flags flags = program_.functionFlags.lookup(&function);
    Needs needs{flags.features(), kAllStages, modelOf(flags)};
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const Op op = operationOf(&instruction);
      needs.stages &= stagesOf(instruction);
      needs.model = std::max(needs.model, modelOf(instruction, op));
      if (takesDerivatives(op)) needs.features |= kUsesDerivatives;
      if (synchronisesGroup(instruction) || llvm::any_of(instruction.operands(), isGroupShared))
        needs.features |= kNeedsGroup;
      if (const auto row = rowOfVariable_.find(accessedMemory(instruction)); row != rowOfVariable_.end())
        needs.resources.insert(row->second);
      if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
          call && isExternal(*call->getCalledFunction()))
        needs.callees.insert(addString(call->getCalledFunction()->getName()));
    }
    return needs;
  }

  /// `shader` is null for a patch constant function, which is listed as an exported one is.
  void addFunction(const llvm::Function& function, const Shader* shader) {
    Needs needs = needsOf(function);
    const Stage stage = shader ? shader->stage() : Stage::Library;
    uint32_t waveSizes = 0;
    if (stage != Stage::Library) {
      const ir::EntryPoint& entry = *shader->entry;
      needs.stages &= setOf(stage);
      needs.model = std::max(needs.model, modelOf(entry, (needs.features & kUsesDerivatives) != 0));
      waveSizes = entry.waveSizeMin | std::max(entry.waveSizeMin, entry.waveSizeMax) << 8;
    }
    const bool isRay = isRayStage(stage);
    // The elements of a braced list are evaluated in order.
    functions_.add({addString(function.getName()), addString(link::unmangle(function.getName())),
                    addSortedListOrNone(needs.resources.getArrayRef()),
                    addSortedListOrNone(needs.callees.getArrayRef()), kindOf(stage), isRay ? shader->payloadBytes : 0,
                    isRay ? shader->attributeBytes : 0, llvm::Lo_32(needs.features), llvm::Hi_32(needs.features),
                    needs.stages, kindOf(stage) << 16 | needs.model / 10 << 4 | needs.model % 10, waveSizes, kNone});
  }

  void addRootSignature(const ir::Subobject& subobject, Words& row) {
    const lower::Context& context = program_.context;
    const std::optional<RootSignature> signature = parseRootSignature(
        subobject.values[0].text, subobject.values[0].range, context.diagnostics,
        context.options.dxil.rootSignatureVersion, subobject.kind == SubobjectKind::LocalRootSignature);
    if (!signature) throw CompilationStopped{};
    const std::string serialised = serialise(*signature);
    row.append({bytes_.add(serialised), static_cast<uint32_t>(serialised.size())});
  }

  void addSubobject(const ir::Subobject& subobject) {
    Words row = {numberOf(subobject.kind), addString(subobject.name)};
    switch (subobject.kind) {
      case SubobjectKind::GlobalRootSignature:
      case SubobjectKind::LocalRootSignature: addRootSignature(subobject, row); break;
      case SubobjectKind::Association: {
        row.push_back(addString(subobject.values[0].text));
        Words exports;
        for (const llvm::StringRef name : llvm::split(subobject.values[1].text, ';'))
          if (!name.empty()) exports.push_back(addString(name));
        row.push_back(addList(exports));
        break;
      }
      case SubobjectKind::TriangleHitGroup:
      case SubobjectKind::ProceduralHitGroup:
        row.push_back(subobject.kind == SubobjectKind::ProceduralHitGroup ? 1 : 0);
        for (const ir::AttributeArgument& shader : subobject.values) row.push_back(addString(shader.text));
        break;
      case SubobjectKind::StateObjectConfig:
      case SubobjectKind::ShaderConfig:
      case SubobjectKind::PipelineConfig:
      case SubobjectKind::PipelineConfig1:
        for (const ir::AttributeArgument& value : subobject.values) row.push_back(static_cast<uint32_t>(*value.number));
        break;
    }
    row.resize(kSubobjectWords);
    subobjects_.add(row);
  }

  const Program& program_;
  Pool strings_, lists_, bytes_;
  Table resources_, functions_, subobjects_;
  llvm::DenseMap<const llvm::Value*, uint32_t> rowOfVariable_;
};

}  // namespace

Part runtimeDataPart(const Program& program) { return {"RDAT", RuntimeDataWriter(program).write()}; }

}  // namespace hlsl2x::dxil
