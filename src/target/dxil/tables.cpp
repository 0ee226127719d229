#include "target/dxil/tables.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

#include "target/dxil/buffer_definitions.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::dxbc::D3DSystemValue;
using llvm::dxbc::SigComponentType;

struct SystemValueNames {
  const char* value;
  const char* unplaced = "special";  ///< Stands for the register, if it has none.
};

SystemValueNames namesOf(D3DSystemValue value) {
  switch (value) {
    case D3DSystemValue::Position: return {"POS"};
    case D3DSystemValue::ClipDistance: return {"CLIPDST"};
    case D3DSystemValue::CullDistance: return {"CULLDST"};
    case D3DSystemValue::RenderTargetArrayIndex: return {"RTINDEX"};
    case D3DSystemValue::ViewPortArrayIndex: return {"VPINDEX"};
    case D3DSystemValue::VertexID: return {"VERTID"};
    case D3DSystemValue::PrimitiveID: return {"PRIMID", "primID"};
    case D3DSystemValue::InstanceID: return {"INSTID"};
    case D3DSystemValue::IsFrontFace: return {"FFACE"};
    case D3DSystemValue::SampleIndex: return {"SAMPLE"};
    case D3DSystemValue::FinalQuadEdgeTessfactor: return {"QUADEDGE"};
    case D3DSystemValue::FinalQuadInsideTessfactor: return {"QUADINT"};
    case D3DSystemValue::FinalTriEdgeTessfactor: return {"TRIEDGE"};
    case D3DSystemValue::FinalTriInsideTessfactor: return {"TRIINT"};
    case D3DSystemValue::FinalLineDetailTessfactor: return {"LINEDET"};
    case D3DSystemValue::FinalLineDensityTessfactor: return {"LINEDEN"};
    case D3DSystemValue::Barycentrics: return {"BARYCEN"};
    case D3DSystemValue::ShadingRate: return {"SHDINGRATE"};
    case D3DSystemValue::CullPrimitive: return {"CULLPRIM"};
    case D3DSystemValue::Target: return {"TARGET"};
    case D3DSystemValue::Depth: return {"DEPTH", "oDepth"};
    case D3DSystemValue::DepthGE: return {"DEPTHGE", "oDepthGE"};
    case D3DSystemValue::DepthLE: return {"DEPTHLE", "oDepthLE"};
    case D3DSystemValue::Coverage: return {"COVERAGE", "oMask"};
    case D3DSystemValue::StencilRef: return {"STENCILREF", "oStencilRef"};
    default: return {"NONE"};
  }
}

const char* nameOf(SigComponentType type) {
  switch (type) {
    case SigComponentType::Float32: return "float";
    case SigComponentType::Float16: return "fp16";
    case SigComponentType::SInt32: return "int";
    case SigComponentType::SInt16: return "int16";
    case SigComponentType::UInt16: return "uint16";
    default: return "uint";
  }
}

std::string lettersOf(unsigned mask) {
  std::string letters = "xyzw";
  for (unsigned i = 0; i < kRowComponents; ++i)
    if ((mask >> i & 1) == 0) letters[i] = ' ';
  return letters;
}

const char* formatOf(const BindingRow& resource) {
  if (resource.shape == ResourceShape::RawBuffer) return "byte";
  if (resource.shape == ResourceShape::StructuredBuffer) return "struct";
  switch (resource.elementType) {
    case ElementType::I16: return "i16";
    case ElementType::U16: return "u16";
    case ElementType::I32: return "i32";
    case ElementType::U32: return "u32";
    case ElementType::F16: return "f16";
    case ElementType::F32: return "f32";
    case ElementType::SNormF32: return "snorm_f32";
    case ElementType::UNormF32: return "unorm_f32";
    default: return "NA";
  }
}

std::string dimensionOf(const BindingRow& resource) {
  const std::string samples = resource.sampleCount != 0 ? std::to_string(resource.sampleCount) : "";
  switch (resource.shape) {
    case ResourceShape::RawBuffer:
    case ResourceShape::StructuredBuffer:
      return resource.hasCounter ? "r/w+cnt" : resource.resourceClass == ResourceClass::UAV ? "r/w" : "r/o";
    case ResourceShape::TypedBuffer: return "buf";
    case ResourceShape::TBuffer: return "tbuffer";
    case ResourceShape::Texture1D: return "1d";
    case ResourceShape::Texture1DArray: return "1darray";
    case ResourceShape::Texture2D: return "2d";
    case ResourceShape::Texture2DArray: return "2darray";
    case ResourceShape::Texture2DMS: return "2dMS" + samples;
    case ResourceShape::Texture2DMSArray: return "2darrayMS" + samples;
    case ResourceShape::Texture3D: return "3d";
    case ResourceShape::TextureCube: return "cube";
    case ResourceShape::TextureCubeArray: return "cubearray";
    case ResourceShape::RTAccelerationStructure: return "ras";
    case ResourceShape::FeedbackTexture2D: return "fbtex2d";
    case ResourceShape::FeedbackTexture2DArray: return "fbtex2darray";
    default: return "NA";
  }
}

}  // namespace

void writeSignatureTable(llvm::raw_ostream& out, const char* title, llvm::ArrayRef<SignatureRow> rows, bool isInput) {
  out << ";\n; " << title << " signature:\n;\n"
      << "; Name                 Index   Mask Register SysValue  Format   Used\n"
      << "; -------------------- ----- ------ -------- -------- ------- ------\n";
  const bool hasStreams = llvm::any_of(rows, [](const SignatureRow& row) { return row.listed.Stream != 0; });
  for (const auto& [name, row] : rows) {
    const std::string label = hasStreams ? llvm::formatv("m{0}:{1}", row.Stream, name).str() : name.str();
    const SystemValueNames names = namesOf(row.SystemValue);
    const unsigned used = isInput ? row.ExclusiveMask : ~row.ExclusiveMask & 0xF;
    const bool isPlaced = row.Register != UINT32_MAX;
    out << llvm::formatv("; {0,-20} {1,5} {2,6} {3,8}{4,9}{5,8} {6,6}\n", label, row.Index,
                         isPlaced ? lettersOf(row.Mask) : "N/A",
                         isPlaced ? std::to_string(row.Register) : names.unplaced, names.value, nameOf(row.CompType),
                         isPlaced    ? lettersOf(used)
                         : used != 0 ? "YES"
                                     : "NO");
  }
  out << (rows.empty() ? "; no parameters\n" : ";\n");
}

void writeBindingTable(llvm::raw_ostream& out, llvm::ArrayRef<BindingRow> rows) {
  struct ClassNames {
    ResourceClass resourceClass;
    llvm::StringRef type, prefix;
  };
  constexpr ClassNames kClasses[] = {{ResourceClass::CBuffer, "cbuffer", "cb"},
                                     {ResourceClass::Sampler, "sampler", "s"},
                                     {ResourceClass::SRV, "texture", "t"},
                                     {ResourceClass::UAV, "UAV", "u"}};
  out << ";\n; Resource Bindings:\n;\n"
      << "; Name                                 Type  Format         Dim      ID      HLSL Bind  Count\n"
      << "; ------------------------------ ---------- ------- ----------- ------- -------------- ------\n";
  for (const auto& [resourceClass, type, prefix] : kClasses) {
    for (const BindingRow& row : rows) {
      if (row.resourceClass != resourceClass) continue;
      std::string binding = prefix.str() + std::to_string(row.firstRegister);
      if (row.space != 0) binding += ",space" + std::to_string(row.space);
      out << llvm::formatv("; {0,-31}{1,10}{2,8}{3,12}{4,8}{5,15}{6,6}\n", row.name, type, formatOf(row),
                           dimensionOf(row), prefix.upper() + std::to_string(row.id), binding,
                           row.count == kUnbounded ? "unbounded" : std::to_string(row.count));
    }
  }
  out << ";\n";
}

std::string writeTables(const Program& program, bool withDefinitions) {
  const Shader* shader = program.isLibrary ? nullptr : &program.entries.front().shader;
  const Resources& resources = program.resources;
  std::string text;
  llvm::raw_string_ostream out(text);
  const auto write = [&](const char* title, SignatureKind kind, bool isInput) {
    writeSignatureTable(out, title, rowsOf(shader->signatures[kind], isInput), isInput);
  };
  if (shader) {
    if (!shader->signatures[SignatureKind::PatchOrPrimitive].elements.empty())
      write("Patch Constant", SignatureKind::PatchOrPrimitive, shader->stage() == Stage::Domain);
    write("Input", SignatureKind::Input, true);
    write("Output", SignatureKind::Output, false);
  }
  if (withDefinitions) writeBufferDefinitions(out, bufferRowsOf(resources));
  std::vector<BindingRow> rows;
  for (ResourceClass kind : {ResourceClass::CBuffer, ResourceClass::Sampler, ResourceClass::SRV, ResourceClass::UAV}) {
    for (const Resource* each : boundResources(resources, kind))
      rows.push_back({each->name(), kind, each->shape, each->elementType, each->id, each->space(),
                      each->firstRegister(), each->count, each->sampleCount(), each->hasCounter});
  }
  writeBindingTable(out, rows);
  return text;
}

}  // namespace hlsl2x::dxil
