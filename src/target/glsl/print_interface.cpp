// What a stage declares about itself, and its inputs and outputs.
#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "target/glsl/name_interface.h"
#include "target/glsl/passes.h"
#include "target/glsl/printer.h"

namespace hlsl2x::glsl {
namespace {

using ir::Primitive;
using ir::Rate;
using ir::Storage;
using ir::SystemValue;
using ir::Variable;

/// In the order of ir::Primitive. A geometry shader without inputs takes points.
const char* primitiveName(Primitive primitive) {
  static constexpr const char* kNames[] = {"points", "points",   "lines",           "triangles",
                                           "quads",  "isolines", "lines_adjacency", "triangles_adjacency"};
  return kNames[static_cast<unsigned>(primitive)];
}

/// A setting of the tessellator, which GLSL names in the domain shader and SPIR-V in either.
struct TessellationMode {
  const char* qualifier;
  uint32_t executionMode;
};

llvm::SmallVector<TessellationMode, 4> tessellationModes(const ir::EntryPoint& entry, const Dialect& dialect) {
  const Primitive domain = entry.inputPrimitive;
  llvm::SmallVector<TessellationMode, 4> modes = {
      {primitiveName(domain), domain == Primitive::Triangle ? SpvExecutionModeTriangles
                              : domain == Primitive::Quad   ? SpvExecutionModeQuads
                                                            : SpvExecutionModeIsolines}};
  if (entry.outputPrimitive == Primitive::None) return modes;
  if (entry.partitioning == ir::Partitioning::FractionalEven)
    modes.push_back({"fractional_even_spacing", SpvExecutionModeSpacingFractionalEven});
  else if (entry.partitioning == ir::Partitioning::FractionalOdd)
    modes.push_back({"fractional_odd_spacing", SpvExecutionModeSpacingFractionalOdd});
  else
    modes.push_back({"equal_spacing", SpvExecutionModeSpacingEqual});

  // OpenGL's domain has its origin at the bottom, which mirrors the winding.
  if (entry.outputPrimitive == Primitive::Point)
    modes.push_back({"point_mode", SpvExecutionModePointMode});
  else if (entry.outputPrimitive == Primitive::Triangle && entry.clockwise == dialect.isVulkan())
    modes.push_back({"cw", SpvExecutionModeVertexOrderCw});
  else if (entry.outputPrimitive == Primitive::Triangle)
    modes.push_back({"ccw", SpvExecutionModeVertexOrderCcw});
  return modes;
}

const char* storageKeyword(Storage storage) {
  switch (storage) {
    case Storage::TaskPayload: return "taskPayloadSharedEXT";
    case Storage::RayPayload: return "rayPayloadEXT";
    case Storage::IncomingRayPayload: return "rayPayloadInEXT";
    case Storage::CallableData: return "callableDataEXT";
    case Storage::IncomingCallableData: return "callableDataInEXT";
    default: return "hitAttributeEXT";
  }
}

bool hasAttribute(const ir::EntryPoint& entry, llvm::StringRef name) {
  return llvm::any_of(entry.attributes, [&](const ir::Attribute& attribute) { return attribute.name == name; });
}

}  // namespace

Feature stageFeature(Stage stage) {
  switch (stage) {
    case Stage::Vertex:
    case Stage::Pixel: return Feature::None;
    case Stage::Hull:
    case Stage::Domain: return Feature::TessellationStage;
    case Stage::Geometry: return Feature::GeometryStage;
    case Stage::Compute: return Feature::ComputeStage;
    case Stage::Amplification:
    case Stage::Mesh: return Feature::MeshStage;
    default: return Feature::RayStage;
  }
}

bool isBetweenStages(const Variable& variable, Stage stage) {
  return variable.varying && !isBuiltIn(variable) &&
         stage != (variable.storage == Storage::Input ? Stage::Vertex : Stage::Pixel);
}

void Printer::writeStageLayout() {
  moveTo(entry_.function->range);
  switch (entry_.stage) {
    case Stage::Compute:
    case Stage::Amplification:
    case Stage::Mesh: writeThreadGroupLayout(); break;
    case Stage::Hull:
    case Stage::Domain: writeTessellationLayout(); break;
    case Stage::Geometry: writeGeometryLayout(); break;
    case Stage::Pixel: writePixelLayout(); break;
    default: break;
  }
  if (requirements_.contains(Feature::PrimitiveCulling)) {
    out << "layout(primitive_culling)";
    endStatement();
  }
  writeSpirvExecutionModes();
}

void Printer::writeDefaults(const Qualifiers& qualifiers, llvm::StringRef of) {
  writeLayout(qualifiers);
  out << of;
  endStatement();
}

void Printer::writeThreadGroupLayout() {
  const std::array<uint32_t, 3>& size = entry_.threadGroupSize;
  Qualifiers qualifiers;
  for (unsigned axis = 0; axis < size.size(); ++axis)
    if (axis == 0 || size[axis] != 1)
      qualifiers.push_back(std::string("local_size_") + "xyz"[axis] + " = " + std::to_string(size[axis]));
  writeDefaults(qualifiers, "in");
  if (requirements_.contains(Feature::ComputeDerivatives))
    writeDefaults({size[0] % 2 == 0 && size[1] % 2 == 0 ? "derivative_group_quadsNV" : "derivative_group_linearNV"},
                  "in");
  if (entry_.stage != Stage::Mesh) return;
  limit("the number of vertices or primitives", std::max(entry_.maxVertices, entry_.maxPrimitives), kMostMeshOutputs);
  writeDefaults(
      {primitiveName(entry_.outputPrimitive), "max_vertices = " + std::to_string(std::max(entry_.maxVertices, 1u)),
       "max_primitives = " + std::to_string(std::max(entry_.maxPrimitives, 1u))},
      "out");
}

void Printer::writeTessellationLayout() {
  const llvm::SmallVector<TessellationMode, 4> modes = tessellationModes(entry_, dialect_);
  if (entry_.stage == Stage::Domain) {
    Qualifiers qualifiers;
    for (const TessellationMode& mode : modes) qualifiers.emplace_back(mode.qualifier);
    return writeDefaults(qualifiers, "in");
  }
  writeDefaults({"vertices = " + std::to_string(std::max(1u, entry_.outputControlPoints))}, "out");
  if (!dialect_.allows(Feature::InlineSpirv)) return;
  for (const TessellationMode& mode : modes) writeExecutionMode(mode.executionMode, mode.qualifier);
}

void Printer::writeGeometryLayout() {
  Qualifiers input = {primitiveName(entry_.inputPrimitive)};
  if (entry_.instances > 1) {
    require(Feature::Instancing);
    input.push_back("invocations = " + std::to_string(entry_.instances));
  }
  writeDefaults(input, "in");
  const char* strip = entry_.outputPrimitive == Primitive::Triangle ? "triangle_strip"
                      : entry_.outputPrimitive == Primitive::Line   ? "line_strip"
                                                                    : "points";
  writeDefaults({strip, "max_vertices = " + std::to_string(entry_.maxVertices)}, "out");
}

void Printer::writePixelLayout() {
  const bool postDepth = hasAttribute(entry_, "vk::post_depth_coverage");
  if (entry_.earlyDepthStencil || postDepth) {
    require(Feature::EarlyTests);
    writeDefaults({"early_fragment_tests"}, "in");
  }
  if (postDepth) {
    require(Feature::PostDepthCoverage);
    writeDefaults({"post_depth_coverage"}, "in");
  }
  if (requirements_.contains(Feature::Interlock)) writeDefaults({"pixel_interlock_ordered"}, "in");
  // This only allows an optimisation, as do the promises about depth and stencil that go with it.
  if (hasAttribute(entry_, "vk::early_and_late_tests") && dialect_.allows(Feature::EarlyAndLateTests)) {
    require(Feature::EarlyAndLateTests);
    writeDefaults({"early_and_late_fragment_tests_amd"}, "in");
  }
}

void Printer::writeInterface(const Variable& variable) {
  moveTo(variable.range);
  if (!variable.varying) {
    if (variable.storage != Storage::TaskPayload && variable.storage != Storage::HitAttribute)
      writeLayout({"location = " + std::to_string(rayLocation(variable))});
    if (variable.storage == Storage::HitObjectAttribute)
      out << "hitObjectAttribute" << requireReordering() << ' ';
    else
      out << storageKeyword(variable.storage) << ' ';
    writeDeclarator(variable.type, variable.name);
    return endStatement();
  }
  if (!isBuiltIn(variable)) return writeVarying(variable);
  if (isFirstVertex(variable, dialect_, context.options)) {
    out << "uniform int " << variable.name;
    return endStatement();
  }
  if (isIgnoredDepth(variable)) {
    writeDeclarator(variable.type, variable.name);
    return endStatement();
  }

  const SystemValue value = variable.varying->systemValue;
  if (value == SystemValue::ClipDistance || value == SystemValue::CullDistance)
    limit("the number of distances",
          (variable.varying->rate == Rate::PerVertex ? variable.type->element : variable.type)->length, kMostDistances);
  const bool isPosition = value == SystemValue::Position && variable.storage == Storage::Output &&
                          variable.varying->rate == Rate::Invocation;
  if (isPosition && variable.annotations->precise) writeDefaults({}, "invariant gl_Position");
  if ((value == SystemValue::DepthGreaterEqual || value == SystemValue::DepthLessEqual) &&
      dialect_.has(Feature::ConservativeDepth))
    writeDefaults({value == SystemValue::DepthGreaterEqual ? "depth_greater" : "depth_less"}, "out float gl_FragDepth");
}

void Printer::writeVarying(const Variable& variable) {
  const ir::Varying& varying = *variable.varying;
  const bool input = variable.storage == Storage::Input;
  const bool betweenStages = isBetweenStages(variable, entry_.stage);
  const bool isArrayed = varying.rate == Rate::PerVertex || (varying.rate == Rate::PerPrimitive && !input);
  const ir::Type* type = isArrayed ? variable.type->element : variable.type;
  const bool inBlock = isInOwnBlock(variable, entry_, dialect_);

  limit("the location", varying.location, kHighestLocation);
  if (!input && !betweenStages && ir::bitWidth(type->withoutArrays()->scalar) == 64)
    refuse("a render target of 64-bit values");

  Qualifiers qualifiers;
  if (varying.linkName.empty()) qualifiers.push_back("location = " + std::to_string(varying.location));
  if (varying.blendIndex != 0) {
    require(Feature::DualSource);
    qualifiers.push_back("index = " + std::to_string(varying.blendIndex));
  }
  if (varying.stream != 0) {
    require(Feature::Streams);
    qualifiers.push_back("stream = " + std::to_string(varying.stream));
  }
  writeLayout(qualifiers);
  if (variable.annotations->spirv) writeSpirvQualifiers(*variable.annotations->spirv);
  if (!input && variable.annotations->precise && dialect_.has(Feature::Precise) && !inBlock) out << "precise ";
  if (varying.rate == Rate::PerPatch) out << "patch ";
  const bool isAtVertices = varying.rate == Rate::PerVertex && entry_.stage == Stage::Pixel;
  if (isAtVertices) {
    require(Feature::Barycentrics);
    out << "pervertexEXT ";
  }

  if (inBlock) {
    out << (input ? "in " : "out ") << "Link_" << varying.linkName << " { ";
    writeInterpolation(variable);
    writePrecision(isMediump(variable), type);
    writeDeclarator(type, varying.linkName);
    out << "; }";
    if (isArrayed) out << ' ' << variable.name;
  } else {
    if (betweenStages) writeInterpolation(variable);
    out << (input ? "in " : "out ");
    writePrecision(isMediump(variable), type->withoutArrays());
    writeType(type->withoutArrays());
    out << ' ' << variable.name;
  }
  if (isArrayed) out << (isAtVertices ? "[3]" : "[]");
  if (!inBlock) writeArraySizes(type);
  endStatement();
}

void Printer::writeInterpolation(const Variable& variable) {
  const ir::Varying& varying = *variable.varying;
  const ir::Interpolation& mode = varying.interpolation;
  const auto qualify = [&](Feature feature, const char* keyword) {
    require(feature);
    out << keyword << ' ';
  };
  if (varying.rate == Rate::PerPatch || (varying.rate == Rate::PerVertex && entry_.stage == Stage::Pixel)) return;
  if (varying.rate == Rate::PerPrimitive) qualify(Feature::MeshStage, "perprimitiveEXT");
  // OpenGL wants both ends of a varying to agree, and a pixel shader's integers are flat.
  const ir::ScalarKind kind = variable.type->withoutArrays()->scalar;
  if (mode.flat || (!dialect_.isVulkan() && (!ir::isFloat(kind) || kind == ir::ScalarKind::Double)))
    return qualify(Feature::None, "flat");
  if (mode.noPerspective) qualify(Feature::NoPerspective, "noperspective");
  if (mode.sample)
    qualify(Feature::Interpolants, "sample");
  else if (mode.centroid)
    qualify(Feature::None, "centroid");
}

// After early tests a written depth has no effect. ESSL forbids writing it, so there it goes to a plain variable.
bool Printer::isIgnoredDepth(const Variable& builtIn) const {
  const SystemValue value = builtIn.varying->systemValue;
  return dialect_.isEs() && entry_.earlyDepthStencil && ir::isDepth(value);
}

std::optional<BuiltIn> Printer::builtInAt(const ir::Expr& expr) const {
  const bool isElement = expr.is(ir::ExprKind::Index);
  const ir::Expr& root = isElement ? *expr.operand(0) : expr;
  if (!root.is(ir::ExprKind::Variable) || !isBuiltIn(*root.variable) || isIgnoredDepth(*root.variable))
    return std::nullopt;
  const BuiltIn builtIn = builtInOf(*root.variable, entry_, dialect_);
  return isElement == (builtIn.array != nullptr) ? std::optional(builtIn) : std::nullopt;
}

void Printer::writeBuiltIn(const ir::Expr& expr, const BuiltIn& builtIn) {
  if (!builtIn.array && isFirstVertex(*expr.variable, dialect_, context.options)) {
    if (!dialect_.allows(builtIn.feature)) return void(out << expr.variable->name);
    require(builtIn.feature);
    out << '(' << builtIn.name << " + " << expr.variable->name << ')';
    return;
  }
  require(builtIn.feature);
  if (builtIn.array) {
    out << builtIn.array;
    writeSubscript(*expr.operand(1));
    out << '.' << builtIn.name;
    return;
  }
  const ir::Varying& varying = *expr.variable->varying;
  // gl_FragCoord takes no qualifier. Reading gl_SamplePosition makes the shader run for each sample.
  const bool isOfSample =
      entry_.stage == Stage::Pixel && varying.systemValue == SystemValue::Position && varying.interpolation.sample;
  if (isOfSample) require(Feature::SampleVariables);
  if (isOfSample)
    out << "vec4(floor(gl_FragCoord.xy) + gl_SamplePosition, gl_FragCoord.zw)";
  else if (varying.systemValue == SystemValue::Barycentrics && varying.interpolation.sample)
    out << "interpolateAtSample(" << builtIn.name << ", gl_SampleID)";
  else if (varying.systemValue == SystemValue::Barycentrics && varying.interpolation.centroid)
    out << "interpolateAtCentroid(" << builtIn.name << ')';
  else
    out << builtIn.name;
}

unsigned Printer::rayLocation(const Variable& variable) const {
  return llvm::find(entry_.interface, &variable) - entry_.interface.begin();
}

}  // namespace hlsl2x::glsl
