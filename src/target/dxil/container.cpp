#include "target/dxil/container.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <tuple>
#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/MC/DXContainerPSVInfo.h>
#include <llvm/Support/MD5.h>
#include <llvm/Support/raw_ostream.h>

#include "target/dxil/program.h"
#include "target/dxil/sign.h"

namespace hlsl2x::dxil {
namespace {

namespace dxbc = llvm::dxbc;
using ir::ScalarKind;

static_assert(std::endian::native == std::endian::little, "the container's structs are written as they lie in memory");

constexpr uint32_t kPipelineStateVersion = 3;

template <typename T>
void append(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

dxbc::SigComponentType componentTypeOf(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Int16: return dxbc::SigComponentType::SInt16;
    case ScalarKind::UInt16: return dxbc::SigComponentType::UInt16;
    case ScalarKind::Int: return dxbc::SigComponentType::SInt32;
    case ScalarKind::Half: return dxbc::SigComponentType::Float16;
    case ScalarKind::Float: return dxbc::SigComponentType::Float32;
    default: return dxbc::SigComponentType::UInt32;
  }
}

dxbc::SigMinPrecision precisionOf(const Element& element) {
  if (!element.minPrecision) return dxbc::SigMinPrecision::Default;
  if (ir::isFloat(element.scalar)) return dxbc::SigMinPrecision::Float16;
  return ir::isSigned(element.scalar) ? dxbc::SigMinPrecision::SInt16 : dxbc::SigMinPrecision::UInt16;
}

dxbc::ProgramSignatureElement rowOf(const Element& element, unsigned row, bool isInput) {
  const unsigned column = element.isPlaced() ? element.column : 0;
  const unsigned used = element.usedColumns << column;
  dxbc::ProgramSignatureElement result{};
  result.Stream = element.stream;
  result.Index = element.indices[row];
  const bool isLineDetail = row > 0 && element.systemValue == dxbc::D3DSystemValue::FinalLineDensityTessfactor;
  result.SystemValue = isLineDetail ? dxbc::D3DSystemValue::FinalLineDetailTessfactor : element.systemValue;
  result.CompType = componentTypeOf(element.scalar);
  result.Register = element.isPlaced() ? element.row + row : UINT32_MAX;
  result.Mask = element.allColumns() << column;
  result.ExclusiveMask = isInput ? used : ~used & 0xF;
  result.MinPrecision = precisionOf(element);
  return result;
}

std::string signaturePart(const Signature& signature, bool isInput) {
  const std::vector<SignatureRow> rows = rowsOf(signature, isInput);
  std::string bytes;
  append(bytes, dxbc::ProgramSignatureHeader{static_cast<uint32_t>(rows.size()), sizeof(dxbc::ProgramSignatureHeader)});
  for (const SignatureRow& row : rows) append(bytes, row.listed);
  for (const SignatureRow& row : rows) {
    bytes.resize(std::max<size_t>(bytes.size(), row.listed.NameOffset + row.name.size() + 1));
    llvm::copy(row.name, bytes.begin() + row.listed.NameOffset);
  }
  return bytes;
}

void describeStage(const Shader& shader, dxbc::PSV::v3::RuntimeInfo& info) {
  const ir::EntryPoint& entry = *shader.entry;
  const Signature& outputs = shader.signatures[SignatureKind::Output];
  const bool writesPosition = outputs.find(SemanticKind::Position) != nullptr;
  dxbc::PipelinePSVInfo& stage = info.StageInfo;
  info.GeomData.SigPatchConstOrPrimVectors = shader.signatures[SignatureKind::PatchOrPrimitive].rowCount();
  switch (entry.stage) {
    case Stage::Vertex: stage.VS.OutputPositionPresent = writesPosition; break;
    case Stage::Hull:
      stage.HS = {entry.inputControlPoints, entry.outputControlPoints, shader.domain(), shader.outputPrimitive()};
      break;
    case Stage::Domain: stage.DS = {entry.inputControlPoints, writesPosition, {}, shader.domain()}; break;
    case Stage::Geometry:
      stage.GS = {shader.inputPrimitive(), shader.outputPrimitive(), shader.streamMask(), writesPosition, {}};
      info.GeomData.MaxVertexCount = entry.maxVertices;
      break;
    case Stage::Pixel:
      stage.PS.DepthOutput = llvm::any_of(outputs.elements, std::mem_fn(&Element::isDepth));
      stage.PS.SampleFrequency = shader.signatures[SignatureKind::Input].runsPerSample();
      break;
    case Stage::Mesh:
      stage.MS = {shader.groupSharedBytes, 0, shader.payloadBytes, static_cast<uint16_t>(entry.maxVertices),
                  static_cast<uint16_t>(entry.maxPrimitives)};
      info.GeomData.MeshInfo.MeshOutputTopology = shader.outputPrimitive();
      break;
    case Stage::Amplification: stage.AS.PayloadSizeInBytes = shader.payloadBytes; break;
    default: break;
  }
  info.ShaderStage = shader.kind();
  info.UsesViewID = shader.flags.has(Flag::ViewID);
  info.MinimumWaveLaneCount = entry.waveSizeMin;
  info.MaximumWaveLaneCount = entry.waveSizeMin == 0 ? UINT32_MAX : std::max(entry.waveSizeMin, entry.waveSizeMax);
  if (shader.hasThreadGroup())
    std::tie(info.NumThreadsX, info.NumThreadsY, info.NumThreadsZ) = std::tuple_cat(entry.threadGroupSize);
}

llvm::SmallVector<llvm::mcdxbc::PSVSignatureElement> describeElements(const Signature& signature) {
  llvm::SmallVector<llvm::mcdxbc::PSVSignatureElement> result;
  for (const Element& element : signature.elements) {
    llvm::mcdxbc::PSVSignatureElement& described = result.emplace_back();
    described.Name = element.kind == SemanticKind::Arbitrary ? element.name : "";
    described.Indices.assign(element.indices);
    described.StartRow = std::max(element.row, 0);
    described.Cols = element.columns;
    described.StartCol = std::max(element.column, 0);
    described.Allocated = element.isPlaced();
    described.Kind = element.kind;
    described.Type = static_cast<dxbc::PSV::ComponentType>(componentTypeOf(element.scalar));
    described.Mode = element.interpolation;
    described.DynamicMask = element.indexedColumns;
    described.Stream = element.stream;
  }
  return result;
}

/// Unlike the module's tables, the container's cover whole registers.
void appendTable(llvm::SmallVectorImpl<uint32_t>& table, const Influence& influence, unsigned outputs) {
  for (size_t input = 0; input < llvm::alignTo(influence.ofInputs.size(), 4); ++input)
    appendWords(table, input < influence.ofInputs.size() ? influence.ofInputs[input] : ComponentSet(), outputs);
}

void describeInfluence(const Shader& shader, llvm::mcdxbc::PSVRuntimeInfo& state) {
  if (!shader.viewIdState) return;
  const ViewIdState& influences = *shader.viewIdState;
  const Signature& outputs = shader.signatures[SignatureKind::Output];
  const bool usesViewId = shader.flags.has(Flag::ViewID);
  state.BaseData.SigInputVectors = shader.signatures[SignatureKind::Input].rowCount();
  for (unsigned stream = 0; stream < shader.streamCount(); ++stream) {
    const unsigned components = outputs.componentCount(stream);
    state.BaseData.SigOutputVectors[stream] = outputs.rowCount(stream);
    if (usesViewId) appendWords(state.OutputVectorMasks[stream], influences.onOutputs[stream].ofViewId, components);
    appendTable(state.InputOutputMap[stream], influences.onOutputs[stream], components);
  }
  if (shader.stage() == Stage::Domain)
    return appendTable(state.PatchOutputMap, influences.ofPatchConstants, outputs.componentCount());
  const unsigned components = shader.signatures[SignatureKind::PatchOrPrimitive].componentCount();
  if (usesViewId) appendWords(state.PatchOrPrimMasks, influences.onPatchOrPrimitive.ofViewId, components);
  appendTable(state.InputPatchMap, influences.onPatchOrPrimitive, components);
}

std::string pipelineStatePart(const Shader& shader, const Resources& resources) {
  llvm::mcdxbc::PSVRuntimeInfo state;
  describeStage(shader, state.BaseData);
  describeInfluence(shader, state);
  state.EntryName = shader.entry->name;
  state.InputElements = describeElements(shader.signatures[SignatureKind::Input]);
  state.OutputElements = describeElements(shader.signatures[SignatureKind::Output]);
  state.PatchOrPrimElements = describeElements(shader.signatures[SignatureKind::PatchOrPrimitive]);
  for (ResourceClass kind : {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV}) {
    for (const Resource* resource : boundResources(resources, kind)) {
      dxbc::PSV::v2::ResourceBindInfo& binding = state.Resources.emplace_back();
      binding.Type = resource->bindingType();
      binding.Space = resource->space();
      binding.LowerBound = resource->firstRegister();
      binding.UpperBound = resource->lastRegister();
      binding.Kind = static_cast<dxbc::PSV::ResourceKind>(resource->shape);
      binding.Flags.Flags = resource->hasWideAtomics ? 1 : 0;
    }
  }
  state.finalize(static_cast<llvm::Triple::EnvironmentType>(llvm::Triple::Pixel + shader.kind()));
  std::string bytes;
  llvm::raw_string_ostream out(bytes);
  state.write(out, kPipelineStateVersion);
  return bytes;
}

}  // namespace

std::string Part::withHeader() const {
  const auto size = static_cast<uint32_t>(llvm::alignTo(bytes.size(), 4));
  std::string whole = name.str();
  append(whole, size);
  return whole.append(bytes).append(size - bytes.size(), '\0');
}

std::vector<SignatureRow> rowsOf(const Signature& signature, bool isInput) {
  uint32_t nextName = sizeof(dxbc::ProgramSignatureHeader);
  for (const Element& element : signature.elements) nextName += element.rows * sizeof(dxbc::ProgramSignatureElement);
  llvm::StringMap<uint32_t> nameOffsets;
  std::vector<SignatureRow> rows;
  for (const Element& element : signature.elements) {
    const auto [name, isNew] = nameOffsets.try_emplace(element.name, nextName);
    if (isNew) nextName += element.name.size() + 1;
    for (unsigned row = 0; row < element.rows; ++row)
      rows.emplace_back(SignatureRow{element.name, rowOf(element, row, isInput)}).listed.NameOffset = name->second;
  }
  // The validator compares bytes with its own std::sort, so a stable sort would order ties differently.
  const auto key = [](const SignatureRow& row) {
    return std::tuple(row.listed.Stream, row.listed.Register, row.listed.NameOffset);
  };
  std::sort(rows.begin(), rows.end(), [&](const SignatureRow& a, const SignatureRow& b) { return key(a) < key(b); });
  return rows;
}

Part featuresPart(Flags flags) {
  Part part{"SFI0"};
  append(part.bytes, flags.features());
  return part;
}

std::vector<Part> pipelineParts(const Shader& shader, const Resources& resources) {
  std::vector<Part> parts = {featuresPart(shader.flags)};
  parts.push_back({"ISG1", signaturePart(shader.signatures[SignatureKind::Input], true)});
  parts.push_back({"OSG1", signaturePart(shader.signatures[SignatureKind::Output], false)});
  if (const Signature& third = shader.signatures[SignatureKind::PatchOrPrimitive]; !third.elements.empty())
    parts.push_back({"PSG1", signaturePart(third, shader.stage() == Stage::Domain)});
  parts.push_back({"PSV0", pipelineStatePart(shader, resources)});
  return parts;
}

Part programPart(llvm::StringRef name, const Program& program, llvm::StringRef bitcode) {
  const auto minor = static_cast<uint8_t>(program.shaderModel % 10);
  dxbc::ProgramHeader header{};
  header.Version = dxbc::ProgramHeader::getVersion(6, program.minorModel());
  header.ShaderKind = kindOf(program.stage());
  header.Size = (sizeof header + bitcode.size()) / 4;
  header.Bitcode = {
      {'D', 'X', 'I', 'L'}, minor, 1, 0, sizeof(dxbc::BitcodeHeader), static_cast<uint32_t>(bitcode.size())};
  std::string bytes;
  append(bytes, header);
  return {name, std::move(bytes.append(bitcode))};
}

Part hashPart(llvm::StringRef bitcode) {
  std::string bytes;
  append(bytes, uint32_t{0});
  append(bytes, llvm::MD5::hash(llvm::arrayRefFromStringRef(bitcode)));
  return {"HASH", std::move(bytes)};
}

std::string writeContainer(llvm::ArrayRef<Part> parts, bool isSigned) {
  const auto count = static_cast<uint32_t>(parts.size());
  const size_t start = sizeof(dxbc::Header) + count * sizeof(uint32_t);
  std::string offsets, contents;
  for (const Part& part : parts) {
    append(offsets, static_cast<uint32_t>(start + contents.size()));
    contents += part.withHeader();
  }
  std::string container;
  append(container,
         dxbc::Header{{'D', 'X', 'B', 'C'}, {}, {1, 0}, static_cast<uint32_t>(start + contents.size()), count});
  container.append(offsets).append(contents);
  if (isSigned) sign(container);
  return container;
}

}  // namespace hlsl2x::dxil
