#include "link/entry_signature.h"

#include <llvm/Support/MathExtras.h>

#include "link/entry_messages.h"
#include "link/stage_links.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using enum SignaturePoint;

/// Far above what any API takes, and low enough to keep an array of a million inputs from being spelled out.
constexpr uint32_t kMaxRows = 4096;

struct StagePoints {
  SignaturePoint in, out;
};

StagePoints pointsOf(Stage stage, bool isPatchFunction) {
  switch (stage) {
    case Stage::Vertex: return {VertexIn, VertexOut};
    case Stage::Hull: return isPatchFunction ? StagePoints{PatchIn, PatchOut} : StagePoints{HullIn, HullPointOut};
    case Stage::Domain: return {DomainIn, DomainOut};
    case Stage::Geometry: return {GeometryIn, GeometryOut};
    case Stage::Pixel: return {PixelIn, PixelOut};
    case Stage::Mesh: return {MeshIn, MeshVertexOut};
    case Stage::Amplification: return {AmplificationIn, AmplificationIn};
    default: return {ComputeIn, ComputeIn};
  }
}

class SignatureBuilder {
 public:
  SignatureBuilder(const EntryPoint& entry, const Options& options, Diagnostics& diagnostics)
      : entry_(entry), options_(options), diagnostics_(diagnostics) {}

  std::vector<Port> run() {
    addFunction(*entry_.function, false);
    if (entry_.patchConstantFunction) addFunction(*entry_.patchConstantFunction, true);
    if (!entry_.clipPlanes.empty()) addClipPlanes();
    return std::move(ports_);
  }

 private:
  void addFunction(const Function& function, bool isPatchFunction) {
    const auto [in, out] = pointsOf(entry_.stage, isPatchFunction);
    const uint32_t outputCount = out == HullPointOut ? std::max(entry_.outputControlPoints, 1U) : 0;
    if (!function.result->isVoid()) add({&function, nullptr, out, function.result, outputCount});
    uint32_t streams = 0;
    for (Variable* parameter : function.parameters) {
      if (!isPatchFunction && isUniformParameter(parameter)) continue;
      const Type* type = parameter->type;
      const ParameterRole role = parameter->annotations->role;
      const auto addArray = [&](SignaturePoint point) {
        add({&function, parameter, point, type->element, lengthOf(type)});
      };
      if (type->isStream()) {
        add({&function, parameter, GeometryOut, type->element, 0, streams++});
      } else if (entry_.stage == Stage::Geometry && isInputPrimitive(role)) {
        add({&function, parameter, GeometryVertexIn, type->element, verticesOf(entry_.inputPrimitive)});
      } else if (role == ParameterRole::InputPatch) {
        addArray(entry_.stage == Stage::Geometry ? GeometryVertexIn : HullPointIn);
      } else if (role == ParameterRole::OutputPatch) {
        addArray(isPatchFunction ? HullPointOut : DomainPointIn);
      } else if (role == ParameterRole::Vertices || role == ParameterRole::Primitives) {
        addArray(role == ParameterRole::Vertices ? MeshVertexOut : MeshPrimitiveOut);
      } else if (role != ParameterRole::Indices && role != ParameterRole::Payload) {
        if (parameter->direction != Direction::Out) add({&function, parameter, in, type});
        if (parameter->direction != Direction::In) add({&function, parameter, out, type, outputCount});
      }
    }
  }

  void addClipPlanes() {
    enclosing_ = Semantic{infoOf(SystemValue::ClipDistance).name};
    for (const Port& port : ports_)
      for (const Element& element : port.elements)
        if (element.is(SystemValue::ClipDistance))
          enclosing_->index = std::max(enclosing_->index, element.semantic.index + element.rows());
    for (const Expr* plane : entry_.clipPlanes) {
      Port& port = ports_.emplace_back(
          Port{.function = entry_.function, .point = VertexOut, .type = floatType(), .clipPlane = plane});
      addLeaf(port, {.type = port.type, .range = plane->range});
    }
  }

  void add(Port port) {
    Element root;
    root.type = port.type;
    root.name = port.parameter ? port.parameter->name : "";
    root.range = port.parameter ? port.parameter->range : port.function->range;
    root.annotations = port.parameter ? port.parameter->annotations : port.function->annotations;
    root.rowMajor = root.annotations->rowMajor;
    root.minPrecision = port.parameter ? port.parameter->minPrecision : port.function->minPrecision;
    enclosing_.reset();
    pendingLocation_.reset();
    visitDeclared(port, std::move(root), 0);
    ports_.push_back(std::move(port));
  }

  /// A parameter, result or field. Its semantic overrides those inside it, which then count on from it.
  void visitDeclared(Port& port, Element element, uint32_t repeat) {
    const Annotations& declared = *element.annotations;
    if (declared.interpolation != Interpolation{}) element.interpolation = declared.interpolation;
    const bool givesSemantic = !enclosing_ && !declared.semantic.empty();
    if (givesSemantic) {
      enclosing_ = Semantic::parse(declared.semantic);
      if (options_.language.backwardCompatible) enclosing_->name = modernSemantic(enclosing_->name, port.point);
      // In an array of structs, each element's field goes on where the last one's ended.
      enclosing_->index += repeat * std::min(element.rows(), kMaxRows);
    }
    if (declared.location) {
      pendingLocation_ = declared.location;
      element.followsLocation = true;
    }
    visit(port, std::move(element), repeat);
    if (givesSemantic) enclosing_.reset();
  }

  void visit(Port& port, Element element, uint32_t repeat) {
    const Type* type = element.type;
    const bool isLeaf = !type->withoutArrays()->isStruct();
    rows_ += isLeaf ? std::max(element.rows(), 1U) : 1;
    if (rows_ > kMaxRows) diagnostics_.fatal(element.range, entry_diag::SignatureTooLarge, kMaxRows);
    if (isLeaf) return addLeaf(port, std::move(element));
    for (unsigned index = 0; index < partCount(type); ++index) {
      Element part = element;
      part.path.push_back(index);
      part.type = partType(type, index);
      if (type->isArray()) {
        visit(port, std::move(part), repeat * type->length + index);
        continue;
      }
      const Field& field = type->record->fields[index];
      part.name = field.name;
      part.range = field.range;
      part.annotations = field.annotations;
      part.rowMajor = field.rowMajor;
      part.minPrecision = field.minPrecision;
      visitDeclared(port, std::move(part), repeat);
    }
  }

  void addLeaf(Port& port, Element element) {
    element.location = std::exchange(pendingLocation_, std::nullopt);
    element.followsLocation &= !element.location;
    if (enclosing_) {
      element.semantic = *enclosing_;
      enclosing_->index += element.rows();
    }
    const bool direct3D = targetsDirect3D(options_);
    if (const SystemValueInfo* named = findSystemValue(element.semantic.name);
        named && (named->points.has(port.point) || (direct3D && named->carried.has(port.point))))
      element.systemValue = named;
    // What the next stage takes as a user semantic is written as one.
    if (!direct3D && element.systemValue && isOutput(port.point) && feedsAnotherStage(entry_) &&
        element.systemValue->carried.has(GeometryVertexIn))
      element.systemValue = nullptr;
    if (!direct3D && !element.annotations->builtin.empty())
      element.systemValue = findVulkanBuiltin(element.annotations->builtin);
    port.elements.push_back(std::move(element));
  }

  const EntryPoint& entry_;
  const Options& options_;
  Diagnostics& diagnostics_;
  std::vector<Port> ports_;
  std::optional<Semantic> enclosing_;  ///< The next semantic to give out.
  std::optional<uint32_t> pendingLocation_;
  uint64_t rows_ = 0;
};

}  // namespace

uint32_t Element::rows() const {
  uint32_t count = 1;
  const Type* leaf = type;
  for (; leaf->isArray(); leaf = leaf->element) count = llvm::SaturatingMultiply(count, leaf->length);
  return llvm::SaturatingMultiply<uint32_t>(count, !leaf->isMatrix() ? 1 : rowMajor ? leaf->rows : leaf->columns);
}

std::vector<Port> signatureOf(const EntryPoint& entry, const Options& options, Diagnostics& diagnostics) {
  if (isRayStage(entry.stage) || entry.stage == Stage::Library) return {};
  return SignatureBuilder(entry, options, diagnostics).run();
}

bool isUniformParameter(const Variable* parameter) {
  return parameter->annotations->uniform || parameter->type->withoutArrays()->isResource();
}

std::vector<uint32_t> fieldsOnPath(const Type* type, llvm::ArrayRef<uint32_t> path) {
  std::vector<uint32_t> fields;
  for (const uint32_t index : path) {
    if (type->isStruct()) fields.push_back(index);
    type = partType(type, index);
  }
  return fields;
}

uint32_t lengthOf(const Type* type) { return type->isArray() ? type->length : type->object.parameter; }

uint32_t verticesOf(Primitive primitive) {
  switch (primitive) {
    case Primitive::Point: return 1;
    case Primitive::Line: return 2;
    case Primitive::Triangle: return 3;
    case Primitive::LineAdjacency: return 4;
    case Primitive::TriangleAdjacency: return 6;
    default: return 0;
  }
}

bool isInputPrimitive(ParameterRole role) {
  return role >= ParameterRole::Point && role <= ParameterRole::TriangleAdjacency;
}

bool hasThreadGroup(Stage stage) {
  return stage == Stage::Compute || stage == Stage::Mesh || stage == Stage::Amplification || stage == Stage::Node;
}

}  // namespace hlsl2x::link
