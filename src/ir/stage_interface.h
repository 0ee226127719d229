#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"
#include "ir/annotations.h"
#include "support/one_of.h"

namespace hlsl2x {

/// "vertex", "pixel", "compute"...
std::string describe(Stage stage);
/// "vs" for a vertex shader, and "lib" for the stages that only a library holds.
llvm::StringRef profilePrefix(Stage stage);

constexpr bool isRayStage(Stage stage) {
  return isOneOf(stage, Stage::RayGeneration, Stage::Intersection, Stage::AnyHit, Stage::ClosestHit, Stage::Miss,
                 Stage::Callable);
}
/// False for the stages that only a library holds.
constexpr bool hasOwnProfile(Stage stage) { return !isRayStage(stage) && !isOneOf(stage, Stage::Node, Stage::Library); }
/// Whether the stage is given all the vertices of a patch or primitive at once.
constexpr bool readsPrimitives(Stage stage) { return isOneOf(stage, Stage::Hull, Stage::Domain, Stage::Geometry); }

}  // namespace hlsl2x

namespace hlsl2x::link {
struct StageLinks;
}

namespace hlsl2x::ir {

struct Expr;
struct Function;
struct Variable;

/// After wrapEntry, a variable of each has the type given here whatever the source declared; uint if none is.
enum class SystemValue : uint8_t {
  None,
  Position,  ///< float4
  ClipDistance,
  CullDistance,  ///< float[N]; as declared when the options keep Direct3D's signature.
  VertexId,
  InstanceId,
  StartVertexLocation,
  StartInstanceLocation,
  PrimitiveId,
  GsInstanceId,
  OutputControlPointId,
  DomainLocation,  ///< float3
  TessFactor,
  InsideTessFactor,  ///< float[4] and float[2]; as declared when the options keep Direct3D's signature.
  IsFrontFace,       ///< bool
  SampleIndex,
  Coverage,
  InnerCoverage,
  StencilRef,
  ShadingRate,
  Target,  ///< As declared.
  Depth,
  DepthGreaterEqual,
  DepthLessEqual,  ///< float
  RenderTargetArrayIndex,
  ViewportArrayIndex,
  ViewId,
  Barycentrics,  ///< float3
  DispatchThreadId,
  GroupId,
  GroupThreadId,  ///< uint3
  GroupIndex,
  CullPrimitive,     ///< bool
  PrimitiveIndices,  ///< A mesh shader's uint, uint2 or uint3.
  // From vk::builtin.
  PointSize,         ///< float
  HelperInvocation,  ///< bool
  DrawIndex,
  DeviceIndex,
  ViewportMask,
};

constexpr bool isDepth(SystemValue value) {
  return isOneOf(value, SystemValue::Depth, SystemValue::DepthGreaterEqual, SystemValue::DepthLessEqual);
}

enum class Rate : uint8_t {
  Invocation,
  PerVertex,     ///< The variable is an array with an element for each vertex or control point.
  PerPrimitive,  ///< A mesh output, an array likewise; or a pixel input that comes from one, which is not an array.
  PerPatch,
};

/// What an Input or Output variable carries.
struct Varying {
  llvm::StringRef semantic;  ///< As written, without its index.
  uint32_t semanticIndex = 0;
  SystemValue systemValue = SystemValue::None;
  Interpolation interpolation;
  Rate rate = Rate::Invocation;
  uint32_t location = 0;    ///< For user semantics and SV_Target.
  uint32_t blendIndex = 0;  ///< For dual-source blending.
  uint32_t stream = 0;
  bool rowMajor = false;  ///< For a matrix in Direct3D's signature.
  /// In Direct3D's signature, for a field in an array of structs: the first struct's field, whose rows it extends.
  const Variable* continues = nullptr;
  /// Where stages link by name, the name that both give it; `location` then means nothing.
  llvm::StringRef linkName;
};

/// Ties a part of a parameter to the Input or Output variable that carries it.
struct Wire {
  std::vector<uint32_t> path;  ///< From the parameter, or from one vertex of it, down: see `partType`.
  Variable* variable = nullptr;
  std::optional<uint32_t> element;  ///< If the part is only this element or component of the variable.
};

/// A global that wrapEntry passes for a parameter, and that lowerStageOperations replaces: a Static for a stream or for
/// a pixel input whose interpolants are evaluated, and an Output without a Varying for a mesh output.
struct StandIn {
  Variable* variable = nullptr;
  uint32_t stream = 0;
  std::vector<Wire> wires;
};

enum class Primitive : uint8_t { None, Point, Line, Triangle, Quad, Isoline, LineAdjacency, TriangleAdjacency };
enum class Partitioning : uint8_t { Integer, Pow2, FractionalEven, FractionalOdd };

struct EntryPoint {
  llvm::StringRef name;          ///< The source's, or the one that a library exports it by.
  Stage stage = Stage::Compute;  ///< Stage::Library for a function that a library exports.
  /// The user's function; after wrapEntry, the `void()` wrapper that calls it.
  Function* function = nullptr;
  /// A hull shader's. After wrapEntry it is a `void()` wrapper too, or null if merged into `function`.
  Function* patchConstantFunction = nullptr;
  /// Runs the initialisers of static variables, or is null. Made by extractEntry; each wrapper calls it first.
  Function* prologue = nullptr;
  /// Variables of Input, Output and the ray and task storages, in signature order. Set by wrapEntry.
  std::vector<Variable*> interface;
  /// Of a ray shader or an exported function: those of `interface` that stand for its parameters and its result.
  std::vector<Variable*> parameters;
  Variable* result = nullptr;
  std::vector<StandIn> standIns;   ///< From wrapEntry to lowerStageOperations.
  bool direct3DSignature = false;  ///< See WrapOptions.

  std::array<uint32_t, 3> threadGroupSize = {0, 0, 0};
  uint32_t waveSizeMin = 0, waveSizeMax = 0, waveSizePreferred = 0;  ///< A single size has only the first.
  bool earlyDepthStencil = false;
  bool waveOpsIncludeHelperLanes = false;
  Primitive inputPrimitive = Primitive::None;   ///< A geometry shader's input, or the tessellation domain.
  Primitive outputPrimitive = Primitive::None;  ///< Of a geometry, hull or mesh shader.
  bool clockwise = false;
  Partitioning partitioning = Partitioning::Integer;
  uint32_t inputControlPoints = 0, outputControlPoints = 0;
  float maxTessFactor = 64;
  uint32_t maxVertices = 0, maxPrimitives = 0;
  uint32_t instances = 1;
  std::vector<const Expr*> clipPlanes;   ///< Each a float4. wrapEntry gives each a ClipDistance output.
  llvm::ArrayRef<Attribute> attributes;  ///< For those that only one target reads, such as `rootsignature`.
  /// What is known of the stages before and after this one, or null if nothing is. Set by the driver.
  const link::StageLinks* links = nullptr;
};

}  // namespace hlsl2x::ir
