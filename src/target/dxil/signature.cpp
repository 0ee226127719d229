#include "target/dxil/signature.h"

#include <llvm/ADT/STLExtras.h>

#include "target/dxil/messages.h"
#include "target/dxil/pack_signature.h"
#include "target/dxil/resource.h"

namespace hlsl2x::dxil {
namespace {

using ir::ScalarKind;
using ir::SystemValue;
using llvm::dxbc::D3DSystemValue;

constexpr unsigned kMaxSemanticLength = 64;

struct SystemValueInfo {
  SystemValue value;
  const char* name;
  SemanticKind kind;
  D3DSystemValue listedAs;
  Packing packing;
  bool isUnsigned;  ///< Whatever integer or bool the source declares.
};

#define SYSTEM_VALUE(value, name, kind, listedAs, packing, isUnsigned) \
  {SystemValue::value, "SV_" name, SemanticKind::kind, D3DSystemValue::listedAs, Packing::packing, isUnsigned}
constexpr SystemValueInfo kSystemValues[] = {
    SYSTEM_VALUE(Position, "Position", Position, Position, System, false),
    SYSTEM_VALUE(ClipDistance, "ClipDistance", ClipDistance, ClipDistance, ClipCull, false),
    SYSTEM_VALUE(CullDistance, "CullDistance", CullDistance, CullDistance, ClipCull, false),
    SYSTEM_VALUE(VertexId, "VertexID", VertexID, VertexID, System, true),
    SYSTEM_VALUE(InstanceId, "InstanceID", InstanceID, InstanceID, System, true),
    SYSTEM_VALUE(PrimitiveId, "PrimitiveID", PrimitiveID, PrimitiveID, Generated, true),
    SYSTEM_VALUE(TessFactor, "TessFactor", TessFactor, FinalQuadEdgeTessfactor, TessFactor, false),
    SYSTEM_VALUE(InsideTessFactor, "InsideTessFactor", InsideTessFactor, FinalQuadInsideTessfactor, TessFactor, false),
    SYSTEM_VALUE(IsFrontFace, "IsFrontFace", IsFrontFace, IsFrontFace, Generated, true),
    SYSTEM_VALUE(SampleIndex, "SampleIndex", SampleIndex, SampleIndex, Unpacked, true),
    SYSTEM_VALUE(Coverage, "Coverage", Coverage, Coverage, Unpacked, true),
    SYSTEM_VALUE(StencilRef, "StencilRef", StencilRef, StencilRef, Unpacked, true),
    SYSTEM_VALUE(ShadingRate, "ShadingRate", ShadingRate, ShadingRate, System, true),
    SYSTEM_VALUE(Target, "Target", Target, Target, Target, false),
    SYSTEM_VALUE(Depth, "Depth", Depth, Depth, Unpacked, false),
    SYSTEM_VALUE(DepthGreaterEqual, "DepthGreaterEqual", DepthGreaterEqual, DepthGE, Unpacked, false),
    SYSTEM_VALUE(DepthLessEqual, "DepthLessEqual", DepthLessEqual, DepthLE, Unpacked, false),
    SYSTEM_VALUE(RenderTargetArrayIndex, "RenderTargetArrayIndex", RenderTargetArrayIndex, RenderTargetArrayIndex,
                 System, true),
    SYSTEM_VALUE(ViewportArrayIndex, "ViewportArrayIndex", ViewPortArrayIndex, ViewPortArrayIndex, System, true),
    SYSTEM_VALUE(Barycentrics, "Barycentrics", Barycentrics, Barycentrics, Unpacked, false),
    SYSTEM_VALUE(CullPrimitive, "CullPrimitive", CullPrimitive, CullPrimitive, Unpacked, false),
};
#undef SYSTEM_VALUE

const SystemValueInfo* infoOf(SystemValue value) {
  const auto* found = llvm::find_if(kSystemValues, [&](const SystemValueInfo& info) { return info.value == value; });
  return found == std::end(kSystemValues) ? nullptr : found;
}

InterpolationMode modeOf(ir::Interpolation given, bool isFloat) {
  if (given.flat || !isFloat) return InterpolationMode::Constant;
  if (given.noPerspective) {
    if (given.sample) return InterpolationMode::LinearNoperspectiveSample;
    return given.centroid ? InterpolationMode::LinearNoperspectiveCentroid : InterpolationMode::LinearNoperspective;
  }
  if (given.sample) return InterpolationMode::LinearSample;
  return given.centroid ? InterpolationMode::LinearCentroid : InterpolationMode::Linear;
}

class SignatureBuilder {
 public:
  SignatureBuilder(const ir::EntryPoint& entry, const Options& options, Diagnostics& diagnostics)
      : entry_(entry), options_(options), diagnostics_(diagnostics) {}

  Signatures build() {
    for (const ir::Variable* variable : entry_.interface)
      if (variable->varying && isListed(*variable)) add(*variable);
    if (diagnostics_.hasErrors()) return std::move(result_);
    for (SignatureKind kind : {SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchOrPrimitive})
      place(kind);
    if (entry_.stage == Stage::Pixel) {
      checkDepth();
      checkBarycentrics();
    }
    return std::move(result_);
  }

 private:
  SignatureKind signatureOf(const ir::Variable& variable) const {
    const ir::Rate rate = variable.varying->rate;
    if (rate == ir::Rate::PerPatch || (rate == ir::Rate::PerPrimitive && entry_.stage == Stage::Mesh))
      return SignatureKind::PatchOrPrimitive;
    return variable.storage == ir::Storage::Input ? SignatureKind::Input : SignatureKind::Output;
  }

  bool isVertexInput(SignatureKind kind) const { return entry_.stage == Stage::Vertex && kind == SignatureKind::Input; }
  bool isPixelOutput(SignatureKind kind) const { return entry_.stage == Stage::Pixel && kind == SignatureKind::Output; }
  bool isPatchConstant(SignatureKind kind) const {
    return entry_.stage != Stage::Mesh && kind == SignatureKind::PatchOrPrimitive;
  }

  /// None where the name means nothing to the hardware, as SV_Position does on a vertex input.
  SystemValue meaningOf(const ir::Variable& variable) const {
    const SystemValue value = variable.varying->systemValue;
    const SignatureKind kind = signatureOf(variable);
    switch (value) {
      case SystemValue::Position:
      case SystemValue::ClipDistance:
      case SystemValue::CullDistance:
      case SystemValue::RenderTargetArrayIndex:
      case SystemValue::ViewportArrayIndex:
        return isVertexInput(kind) || isPatchConstant(kind) ? SystemValue::None : value;
      case SystemValue::InstanceId: return isVertexInput(kind) ? value : SystemValue::None;
      case SystemValue::PointSize: return SystemValue::None;
      default: return value;
    }
  }

  bool isListed(const ir::Variable& variable) const {
    const SystemValue value = meaningOf(variable);
    if (value == SystemValue::None) return true;
    if (!infoOf(value)) return false;
    if (variable.storage == ir::Storage::Output) return true;
    if (value == SystemValue::PrimitiveId) return entry_.stage == Stage::Pixel || entry_.stage == Stage::Geometry;
    return value != SystemValue::Coverage && value != SystemValue::CullPrimitive;
  }

  void setShape(Element& element, const ir::Variable& variable) const {
    const ir::Type* type = isArrayed(variable) ? variable.type->element : variable.type;
    uint64_t rows = 1;
    for (; type->isArray(); type = type->element) rows = std::min<uint64_t>(rows * type->length, UINT16_MAX);
    const bool transposed = type->isMatrix() && !variable.varying->rowMajor;
    element.rows = rows * (transposed ? type->columns : type->rows);
    element.columns = transposed ? type->rows : type->columns;
    element.scalar = type->scalar;
    for (uint32_t row = 0; row < element.rows; ++row) element.indices.push_back(variable.varying->semanticIndex + row);
  }

  void setSystemValue(Element& element, const SystemValueInfo& info, SignatureKind kind) const {
    element.name = info.name;
    element.kind = info.kind;
    element.systemValue = info.listedAs;
    element.packing = info.packing;
    if (info.isUnsigned) element.scalar = ir::integerKind(ir::bitWidth(element.scalar), false);
    if (info.value == SystemValue::PrimitiveId && entry_.stage == Stage::Mesh) element.packing = Packing::System;
    if (info.value == SystemValue::PrimitiveId && entry_.stage == Stage::Geometry && kind == SignatureKind::Input)
      element.packing = Packing::Unpacked;
    if (info.packing != Packing::TessFactor) return;
    if (entry_.inputPrimitive == ir::Primitive::Isoline)
      element.systemValue = D3DSystemValue::FinalLineDensityTessfactor;
    else if (entry_.inputPrimitive == ir::Primitive::Triangle)
      element.systemValue = info.value == SystemValue::TessFactor ? D3DSystemValue::FinalTriEdgeTessfactor
                                                                  : D3DSystemValue::FinalTriInsideTessfactor;
  }

  InterpolationMode interpolationOf(const Element& element, SignatureKind kind) const {
    if (isVertexInput(kind) || isPixelOutput(kind) || isPatchConstant(kind)) return InterpolationMode::Undefined;
    if (kind == SignatureKind::PatchOrPrimitive) return InterpolationMode::Constant;
    if (element.kind == SemanticKind::PrimitiveID && element.packing == Packing::Unpacked)
      return InterpolationMode::Undefined;
    ir::Interpolation given = element.variable->varying->interpolation;
    given.noPerspective |= element.kind == SemanticKind::Position;
    return modeOf(given, ir::isFloat(element.scalar));
  }

  void add(const ir::Variable& variable) {
    const SignatureKind kind = signatureOf(variable);
    Element element{&variable, variable.varying->semantic};
    element.stream = variable.varying->stream;
    setShape(element, variable);
    if (const SystemValueInfo* info = infoOf(meaningOf(variable))) setSystemValue(element, *info, kind);
    if (element.kind == SemanticKind::CullPrimitive)
      element.scalar = ScalarKind::Bool;
    else if (element.scalar == ScalarKind::Bool)
      element.scalar = ScalarKind::UInt;
    element.minPrecision = variable.minPrecision && !options_.language.enable16BitTypes &&
                           (element.packing != Packing::Unpacked || ir::isFloat(element.scalar));
    if (element.kind == SemanticKind::Coverage || element.kind == SemanticKind::IsFrontFace) {
      // These two have no 16-bit form.
      element.scalar = ScalarKind::UInt;
      element.minPrecision = false;
    }
    if (element.minPrecision) element.scalar = narrowed(element.scalar);
    element.interpolation = interpolationOf(element, kind);
    check(element);
    list(element, kind);
  }

  void list(Element element, SignatureKind kind) {
    const ir::Variable& variable = *element.variable;
    const bool isPacked = element.packing != Packing::Target && element.packing != Packing::Unpacked;
    if (const ir::Variable* first = variable.varying->continues; first && isPacked) {
      const ElementId id = result_.ids.at(first);
      result_.ids[&variable] = {kind, id.index, result_[id].rows};
      result_[id].rows += element.rows;
      result_[id].indices.append(element.indices);
      return;
    }
    std::vector<Element>& elements = result_[kind].elements;
    // A pixel shader's sample index and a geometry shader's primitive are listed, but read by other operations.
    const bool shadow = kind == SignatureKind::Input && element.packing == Packing::Unpacked &&
                        element.kind != SemanticKind::Barycentrics;
    if (!shadow) result_.ids[&variable] = {kind, static_cast<uint32_t>(elements.size())};
    if (element.packing != Packing::Target) return elements.push_back(std::move(element));
    element.rows = 1;
    for (const uint32_t index : std::exchange(element.indices, {})) elements.emplace_back(element).indices = {index};
  }

  void check(const Element& element) {
    const ir::Variable& variable = *element.variable;
    if (element.name.size() > kMaxSemanticLength) diagnostics_.report(variable.range, diag::SemanticLength);
    const auto refuse = [&](const char* why) {
      diagnostics_.report(variable.range, diag::SignatureType, element.name, variable.type, why);
    };
    if (ir::bitWidth(element.scalar) > 32) return refuse("between stages");
    if (element.kind == SemanticKind::Position && element.columns != 4) refuse("as a position: it needs four floats");
    if (element.kind == SemanticKind::Barycentrics && element.columns != 3)
      refuse("as barycentrics: they are three floats");
    if (element.packing == Packing::TessFactor) checkTessFactor(element);
  }

  void refuse(const Element& element, const llvm::Twine& rule) {
    diagnostics_.report(element.variable->range, diag::BadSystemValue, element.name, rule.str());
  }

  void checkTessFactor(const Element& element) {
    const bool isInside = element.kind == SemanticKind::InsideTessFactor;
    const unsigned count = entry_.inputPrimitive == ir::Primitive::Quad       ? (isInside ? 2 : 4)
                           : entry_.inputPrimitive == ir::Primitive::Triangle ? (isInside ? 1 : 3)
                                                                              : (isInside ? 0 : 2);
    if (count == 0) return refuse(element, "is not for the isoline domain");
    if (element.rows != count || element.columns != 1 || element.indices.front() != 0)
      refuse(element, "must be one 'float[" + llvm::Twine(count) + "]', with no semantic index, in this domain");
  }

  void place(SignatureKind kind) {
    Signature& signature = result_[kind];
    unsigned nextRow = 0;
    if (isVertexInput(kind) || isPixelOutput(kind)) {
      for (Element& element : signature.elements) {
        if (element.packing == Packing::Target) nextRow = element.indices.front();
        if (element.packing == Packing::Unpacked || nextRow + element.rows > kSignatureRows) continue;
        element.row = static_cast<int>(nextRow);
        element.column = 0;
        nextRow += element.rows;
      }
    } else {
      packSignature(signature, options_.dxil.packOptimised);
    }
    for (const Element& element : signature.elements) {
      if (element.isPlaced() || element.packing == Packing::Unpacked) continue;
      diagnostics_.report(element.variable->range, diag::SignatureFull, element.name,
                          element.packing == Packing::ClipCull
                              ? "clip and cull distances must fit in two registers of four components"
                              : "a signature has 32 registers of four components");
      return;
    }
  }

  void checkDepth() {
    const Element* depth = nullptr;
    for (const Element& element : result_[SignatureKind::Output].elements)
      if (element.isDepth() && std::exchange(depth, &element))
        refuse(element, "cannot be written beside another depth");
    const Signature& inputs = result_[SignatureKind::Input];
    const Element* position = inputs.find(SemanticKind::Position);
    if (!depth || depth->kind == SemanticKind::Depth || !position || inputs.runsPerSample()) return;
    if (position->interpolation != InterpolationMode::LinearNoperspectiveCentroid)
      diagnostics_.report(position->variable->range, diag::PositionNotCentroid);
  }

  void checkBarycentrics() {
    std::optional<bool> earlier;
    for (const Element& element : result_[SignatureKind::Input].elements) {
      if (element.kind != SemanticKind::Barycentrics) continue;
      const bool noPerspective = element.variable->varying->interpolation.noPerspective;
      if (element.interpolation == InterpolationMode::Constant)
        refuse(element, "cannot be 'nointerpolation'");
      else if (std::exchange(earlier, noPerspective) == noPerspective)
        refuse(element, "may come twice only if just one is 'noperspective'");
    }
  }

  const ir::EntryPoint& entry_;
  const Options& options_;
  Diagnostics& diagnostics_;
  Signatures result_;
};

}  // namespace

unsigned Signature::componentCount(unsigned stream) const {
  unsigned count = 0;
  for (const Element& element : elements)
    if (element.isPlaced() && element.stream == stream)
      count = std::max(count, (element.row + element.rows - 1) * 4 + element.column + element.columns);
  return count;
}

unsigned Signature::rowCount(unsigned stream) const { return (componentCount(stream) + 3) / 4; }

const Element* Signature::find(SemanticKind kind) const {
  const auto found = llvm::find_if(elements, [&](const Element& element) { return element.kind == kind; });
  return found == elements.end() ? nullptr : &*found;
}

bool Signature::runsPerSample() const {
  return llvm::any_of(elements, [](const Element& element) {
    return element.kind == SemanticKind::SampleIndex || element.interpolation == InterpolationMode::LinearSample ||
           element.interpolation == InterpolationMode::LinearNoperspectiveSample;
  });
}

D3DSystemValue systemValueOf(SemanticKind kind) {
  const auto* found = llvm::find_if(kSystemValues, [&](const SystemValueInfo& info) { return info.kind == kind; });
  if (found != std::end(kSystemValues)) return found->listedAs;
  return kind == SemanticKind::InnerCoverage ? D3DSystemValue::InnerCoverage : D3DSystemValue::Undefined;
}

bool isArrayed(const ir::Variable& variable) {
  const ir::Rate rate = variable.varying->rate;
  return rate == ir::Rate::PerVertex || (rate == ir::Rate::PerPrimitive && variable.storage == ir::Storage::Output);
}

Signatures buildSignatures(const ir::EntryPoint& entry, const Options& options, Diagnostics& diagnostics) {
  return SignatureBuilder(entry, options, diagnostics).build();
}

}  // namespace hlsl2x::dxil
