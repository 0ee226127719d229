// ID3D12ShaderReflection.
#include "target/dxil/shader.h"

#include <array>
#include <deque>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "dxcompiler/reflection/reflect.h"
#include "dxcompiler/reflection/resources.h"

namespace hlsl2x::dxcompiler {
namespace {

namespace dxbc = llvm::dxbc;
using dxbc::D3DSystemValue;
using dxil::ElementType;
using dxil::InterpolationMode;
using dxil::SemanticKind;
using dxil::SignatureKind;

/// The positions of the fields of a signature's element, and the tags in the last.
enum ElementField : uint8_t {
  kSemantic = 1,
  kScalar,
  kSemanticKind,
  kIndices,
  kInterpolation,
  kRows,
  kColumns,
  kRow,
  kColumn,
  kTags
};
enum ElementTag : uint8_t { kStreamTag = 0, kUsedColumnsTag = 3 };

enum Domain : uint8_t { kIsoline = 1, kTriangle = 2 };
constexpr uint32_t kOnePointPatch = 8;
constexpr uint32_t kFeatureLevel12 = 0xC000;
constexpr uint8_t kAllColumns = 0xF;

/// A 16-bit value is listed as a 32-bit one with a least precision.
std::pair<dxbc::SigComponentType, dxbc::SigMinPrecision> componentOf(ElementType type) {
  using Component = dxbc::SigComponentType;
  using Precision = dxbc::SigMinPrecision;
  switch (type) {
    case ElementType::F16: return {Component::Float32, Precision::Float16};
    case ElementType::F32: return {Component::Float32, Precision::Default};
    case ElementType::I16: return {Component::SInt32, Precision::SInt16};
    case ElementType::I32: return {Component::SInt32, Precision::Default};
    case ElementType::U16: return {Component::UInt32, Precision::UInt16};
    case ElementType::I1:
    case ElementType::U32: return {Component::UInt32, Precision::Default};
    default: return {Component::Unknown, Precision::Default};
  }
}

D3DSystemValue systemValueOf(SemanticKind kind, uint32_t domain) {
  if (kind == SemanticKind::TessFactor && domain == kIsoline) return D3DSystemValue::FinalLineDetailTessfactor;
  if (kind == SemanticKind::TessFactor && domain == kTriangle) return D3DSystemValue::FinalTriEdgeTessfactor;
  if (kind == SemanticKind::InsideTessFactor && domain == kTriangle) return D3DSystemValue::FinalTriInsideTessfactor;
  return dxil::systemValueOf(kind);
}

class ShaderReflection final : public Object<ID3D12ShaderReflection> {
 public:
  explicit ShaderReflection(const ProgramPart& program) : resources_(program.bitcode), stage_(program.stage()) {
    const Node entry = resources_.module.firstNamed("dx.entryPoints");
    expectIntact(static_cast<bool>(entry));
    flags_ = flagsOf(entry);
    readProperties(entry[kEntryProperties]);
    readCounters(resources_.module.firstNamed("dx.counters"));
    for (const SignatureKind kind : {SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchOrPrimitive}) {
      const Node elements = entry[kEntrySignatures][static_cast<size_t>(kind)];
      for (size_t i = 0; i < elements.size(); ++i) readElement(elements[i], kind);
    }
    const auto sizeOf = [](const auto& list) { return static_cast<uint32_t>(list.size()); };
    description_.version = program.version(program.kind);
    description_.creator = creatorOf(resources_.module);
    description_.buffers = sizeOf(resources_.buffers);
    description_.bindings = sizeOf(resources_.bindings);
    description_.inputs = sizeOf(rowsOf(SignatureKind::Input));
    description_.outputs = sizeOf(rowsOf(SignatureKind::Output));
    description_.patchConstants = sizeOf(rowsOf(SignatureKind::PatchOrPrimitive));
  }

  Outcome HLSL2X_COM_CALL describe(ShaderDescription* place) override { return give(description_, place); }

  ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferAt(uint32_t index) override {
    return index < resources_.buffers.size() ? &resources_.buffers[index] : &ReflectedBuffer::missing();
  }
  ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferNamed(const char* name) override {
    return resources_.bufferNamed(name);
  }
  ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* name) override {
    return resources_.variableNamed(name);
  }

  Outcome HLSL2X_COM_CALL getBindingAt(uint32_t index, BindingDescription* place) override {
    return index < resources_.bindings.size() ? give(resources_.bindings[index].description, place)
                                              : Outcome::BadArgument;
  }
  Outcome HLSL2X_COM_CALL getBindingNamed(const char* name, BindingDescription* place) override {
    return resources_.getBindingNamed(name, place);
  }

  Outcome HLSL2X_COM_CALL getInput(uint32_t index, ParameterDescription* place) override {
    return getRow(SignatureKind::Input, index, place);
  }
  Outcome HLSL2X_COM_CALL getOutput(uint32_t index, ParameterDescription* place) override {
    return getRow(SignatureKind::Output, index, place);
  }
  Outcome HLSL2X_COM_CALL getPatchConstant(uint32_t index, ParameterDescription* place) override {
    return getRow(SignatureKind::PatchOrPrimitive, index, place);
  }

  // DXIL keeps no count of these.
  uint32_t HLSL2X_COM_CALL moveCount() override { return 0; }
  uint32_t HLSL2X_COM_CALL conditionalMoveCount() override { return 0; }
  uint32_t HLSL2X_COM_CALL conversionCount() override { return 0; }
  uint32_t HLSL2X_COM_CALL bitwiseCount() override { return 0; }
  uint32_t HLSL2X_COM_CALL interfaceSlotCount() override { return 0; }

  uint32_t HLSL2X_COM_CALL geometryInputPrimitive() override {
    return stage_ == Stage::Geometry ? description_.inputPrimitive : 0;
  }
  int32_t HLSL2X_COM_CALL runsPerSample() override { return stage_ == Stage::Pixel && inputs_.runsPerSample(); }
  Outcome HLSL2X_COM_CALL getMinFeatureLevel(uint32_t* level) override { return give(kFeatureLevel12, level); }

  uint32_t HLSL2X_COM_CALL threadGroupSize(uint32_t* x, uint32_t* y, uint32_t* z) override {
    for (const auto& [size, place] : llvm::zip(threads_, std::array{x, y, z})) give(size, place);
    return threads_[0] * threads_[1] * threads_[2];
  }

  uint64_t HLSL2X_COM_CALL requiredFeatures() override {
    return (flags_.features() & ~kRequiresEarlyDepth) |
           (flags_.has(dxil::Flag::ForceEarlyDepthStencil) ? kRequiresEarlyDepth : 0);
  }

 private:
  std::vector<ParameterDescription>& rowsOf(SignatureKind kind) { return signatures_[static_cast<size_t>(kind)]; }

  Outcome getRow(SignatureKind kind, uint32_t index, ParameterDescription* place) {
    return index < rowsOf(kind).size() ? give(rowsOf(kind)[index], place) : Outcome::BadArgument;
  }

  void readProperties(Node properties) {
    ShaderDescription& shader = description_;
    if (const Node geometry = properties.tagged(kGeometryTag)) {
      shader.inputPrimitive = geometry[0].number();
      shader.maxOutputVertices = geometry[1].number();
      shader.outputTopology = geometry[3].number();
      shader.instances = geometry[4].number();
    } else if (const Node hull = properties.tagged(kHullTag)) {
      shader.inputPrimitive = kOnePointPatch + hull[1].number() - 1;
      shader.controlPoints = hull[2].number();
      shader.domain = hull[3].number();
      shader.partitioning = hull[4].number();
      shader.outputPrimitive = hull[5].number();
    } else if (const Node domain = properties.tagged(kDomainTag)) {
      shader.domain = domain[0].number();
      shader.controlPoints = domain[1].number();
    }
    const Node threads = stage_ == Stage::Mesh            ? properties.tagged(kMeshTag)[0]
                         : stage_ == Stage::Amplification ? properties.tagged(kAmplificationTag)[0]
                                                          : properties.tagged(kThreadsTag);
    threads_ = {threads[0].number(), threads[1].number(), threads[2].number()};
  }

  void readCounters(Node pairs) {
    ShaderDescription& shader = description_;
    InstructionCounts& counts = shader.counts;
    const std::pair<llvm::StringRef, uint32_t*> totals[] = {
        {"insts", &counts.all},        {"branches", &counts.dynamicBranches},
        {"floats", &counts.floats},    {"ints", &counts.ints},
        {"uints", &counts.uints},      {"tex_norm", &counts.samples},
        {"tex_load", &counts.loads},   {"tex_cmp", &counts.comparisons},
        {"tex_bias", &counts.biases},  {"tex_grad", &counts.gradients},
        {"tex_store", &shader.stores}, {"gs_cut", &shader.cuts},
        {"gs_emit", &shader.emits},    {"barrier", &shader.barriers},
        {"atomic", &shader.atomics}};
    for (size_t i = 0; i < pairs.size(); i += 2) {
      const llvm::StringRef name = pairs[i].text();
      const uint32_t count = pairs[i + 1].number();
      resources_.budget.spend(name.size() / 16);
      if (name.starts_with("array_"))
        (name.ends_with("_bytes") ? counts.temporaryArrays : counts.arrayAccesses) += count;
      for (const auto& [counter, total] : totals)
        if (name == counter) *total = count;
    }
  }

  void readElement(Node fields, SignatureKind signature) {
    // As in DXC, the patch constants that a domain shader reads have their masks inverted like those of outputs.
    const bool isInput = signature == SignatureKind::Input;
    const auto kind = static_cast<SemanticKind>(fields[kSemanticKind].number());
    const auto [component, precision] = componentOf(static_cast<ElementType>(fields[kScalar].number()));
    const uint32_t firstRow = fields[kRow].number(), columns = fields[kColumns].number();
    const uint32_t column = firstRow == UINT32_MAX ? 0 : fields[kColumn].number();
    expectIntact(columns <= dxil::kRowComponents && column < dxil::kRowComponents);
    const uint32_t mask = ((1U << columns) - 1) << column;
    const uint32_t used = resources_.recordsUse ? fields[kTags].tagged(kUsedColumnsTag).number() << column : mask;
    const llvm::StringRef name = fields[kSemantic].text();
    const Node indices = fields[kIndices];
    resources_.budget.spend(name.size() + indices.size());
    const char* semantic = kind == SemanticKind::Arbitrary ? name.data() : names_.emplace_back(name.upper()).c_str();
    for (uint32_t row = 0; row < indices.size(); ++row) {
      rowsOf(signature).push_back({semantic, indices[row].number(), firstRow + row,
                                   static_cast<uint32_t>(systemValueOf(kind, description_.domain)),
                                   static_cast<uint32_t>(component), static_cast<uint8_t>(mask),
                                   static_cast<uint8_t>((isInput ? used : ~used) & kAllColumns),
                                   fields[kTags].tagged(kStreamTag).number(), static_cast<uint32_t>(precision)});
    }
    if (isInput)
      inputs_.elements.push_back(
          {.kind = kind, .interpolation = static_cast<InterpolationMode>(fields[kInterpolation].number())});
  }

  ReflectedResources resources_;
  Stage stage_;
  ShaderDescription description_{};
  dxil::Flags flags_;
  dxil::Signature inputs_;  ///< With only what tells whether the shader runs for each sample.
  std::array<uint32_t, 3> threads_{};
  std::array<std::vector<ParameterDescription>, 3> signatures_;
  std::deque<std::string> names_;
};

}  // namespace

Ref<ID3D12ShaderReflection> reflectShader(const ProgramPart& program) { return make<ShaderReflection>(program); }

}  // namespace hlsl2x::dxcompiler
