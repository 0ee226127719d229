#include <llvm/ADT/STLExtras.h>

#include "ir/queries.h"
#include "ir/walk.h"
#include "link/entry_checks.h"
#include "link/entry_signature.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;
using traits::bit;

HLSL2X_ERROR(NotPassable, "parameter-type", "the inputs and outputs of a shader cannot hold {0}");

constexpr uint32_t kMaxControlPoints = 32, kMaxMeshOutputs = 256, kMaxStreams = 4;

struct RoleInfo {
  const char* name;
  unsigned stages;
  Primitive primitive = Primitive::None;
};

/// In the order of ParameterRole.
constexpr RoleInfo kRoles[] = {{"", traits::AnyStage},
                               {"a 'point'", bit(Stage::Geometry), Primitive::Point},
                               {"a 'line'", bit(Stage::Geometry), Primitive::Line},
                               {"a 'triangle'", bit(Stage::Geometry), Primitive::Triangle},
                               {"a 'lineadj'", bit(Stage::Geometry), Primitive::LineAdjacency},
                               {"a 'triangleadj'", bit(Stage::Geometry), Primitive::TriangleAdjacency},
                               {"a 'vertices'", bit(Stage::Mesh)},
                               {"an 'indices'", bit(Stage::Mesh)},
                               {"a 'primitives'", bit(Stage::Mesh)},
                               {"a 'payload'", bit(Stage::Mesh)},
                               {"an InputPatch", bit(Stage::Hull) | bit(Stage::Geometry)},
                               {"an OutputPatch", bit(Stage::Hull) | bit(Stage::Domain)}};

const RoleInfo& roleOf(const Variable& parameter) { return kRoles[static_cast<unsigned>(parameter.annotations->role)]; }

bool isMeshOutput(const Variable& variable) {
  const ParameterRole role = variable.annotations->role;
  return role >= ParameterRole::Vertices && role <= ParameterRole::Primitives;
}

bool isPlainStruct(const Type* type) { return type->isStruct() && !containsHandle(type); }

class ParameterChecker {
 public:
  ParameterChecker(const EntryContext& context, EntryPoint& entry) : context_(context), entry_(entry) {}

  void run() {
    const Function& function = *entry_.function;
    const Stage stage = entry_.stage;
    if (!hasPassableValues(function) ||
        (entry_.patchConstantFunction && !hasPassableValues(*entry_.patchConstantFunction)))
      return;
    if (isRayStage(stage)) return checkRayParameters(context_, function, stage);
    if (!function.result->isVoid() && !isOneOf(stage, Stage::Vertex, Stage::Hull, Stage::Domain, Stage::Pixel))
      context_.report(function.range, MustReturnVoid, stage);
    if (entry_.patchConstantFunction && !phasesAgree()) return;
    checkFunction(function);
    if (entry_.patchConstantFunction) checkFunction(*entry_.patchConstantFunction);
    if (stage == Stage::Geometry && entry_.inputPrimitive == Primitive::None && entry_.inputControlPoints == 0)
      entry_.inputPrimitive = Primitive::Point;
    if (stage == Stage::Geometry && streams_ == 0) entry_.outputPrimitive = Primitive::Point;
    if (stage == Stage::Mesh) checkMeshReads(function);
  }

 private:
  bool hasPassableValues(const Function& function) {
    const auto passes = [&](const Type* type, SourceRange where) {
      const bool isLong = containsLongVector(type);
      if (!isLong && !containsHitObject(type)) return true;
      context_.report(where, NotPassable, isLong ? "a vector of more than four components" : "a hit object");
      return false;
    };
    return passes(function.result, function.range) &&
           llvm::all_of(function.parameters, [&](const Variable* each) { return passes(each->type, each->range); });
  }

  /// The control points of the first parameter with this role, or 0.
  static uint32_t patchSize(const Function& function, ParameterRole role) {
    for (const Variable* parameter : function.parameters)
      if (parameter->annotations->role == role) return lengthOf(parameter->type);
    return 0;
  }

  bool phasesAgree() {
    const unsigned errors = context_.diagnostics.errorCount();
    Function* points = entry_.function;
    Function* constants = entry_.patchConstantFunction;
    for (const auto& [caller, callee] : {std::pair(points, constants), {constants, points}})
      if (context_.options.convention == Convention::Dxc && llvm::is_contained(reachableFunctions(caller), callee))
        context_.report(points->range, PhaseCallsPhase, caller->name, callee->name);
    const auto compare = [&](ParameterRole role, const char* name, uint32_t expected) {
      if (const uint32_t size = patchSize(*constants, role); size != 0 && expected != 0 && size != expected)
        context_.report(constants->range, PatchMismatch, name, size, expected);
    };
    compare(ParameterRole::InputPatch, "InputPatch", patchSize(*points, ParameterRole::InputPatch));
    compare(ParameterRole::OutputPatch, "OutputPatch", entry_.outputControlPoints);
    return context_.diagnostics.errorCount() == errors;
  }

  void checkFunction(const Function& function) {
    unsigned seenRoles = 0;
    for (const Variable* parameter : function.parameters) {
      const ParameterRole role = parameter->annotations->role;
      const RoleInfo& info = roleOf(*parameter);
      const unsigned roleBit = 1U << static_cast<unsigned>(role);
      if (parameter->type->isStream())
        checkStream(*parameter);
      else if (role == ParameterRole::None)
        checkPlain(function, *parameter);
      else if (isInputPrimitive(role) && entry_.stage != Stage::Geometry && !targetsDirect3D(context_.options))
        continue;
      else if (!(info.stages & bit(entry_.stage)) ||
               (role == ParameterRole::OutputPatch && entry_.stage == Stage::Hull && &function == entry_.function))
        context_.report(parameter->range, RoleInWrongStage, entry_.stage, info.name);
      else if (isInputPrimitive(role))
        checkPrimitive(*parameter);
      else if (std::exchange(seenRoles, seenRoles | roleBit) & roleBit)
        context_.report(parameter->range, RoleRepeated, llvm::StringRef(info.name).split(' ').second);
      else if (role >= ParameterRole::InputPatch)
        checkPatch(*parameter);
      else
        checkMeshParameter(*parameter);
    }
  }

  void checkPlain(const Function& function, const Variable& parameter) {
    if (parameter.direction == Direction::In) return;
    if (hasThreadGroup(entry_.stage) || entry_.stage == Stage::Geometry)
      context_.report(parameter.range, RoleInWrongStage, entry_.stage, "a plain 'out'");
    else if (&function == entry_.patchConstantFunction && parameter.direction != Direction::Out)
      context_.report(parameter.range, RoleDirection, "a patch constant function's", "in' or 'out");
  }

  void checkStream(const Variable& parameter) {
    if (entry_.stage != Stage::Geometry) {
      context_.report(parameter.range, RoleInWrongStage, entry_.stage, "a stream");
      return;
    }
    if (parameter.direction == Direction::In || parameter.direction == Direction::Out)
      context_.report(parameter.range, RoleDirection, "a stream", "inout");
    const Type* type = parameter.type;
    const Primitive primitive = type->is(ObjectKind::PointStream)  ? Primitive::Point
                                : type->is(ObjectKind::LineStream) ? Primitive::Line
                                                                   : Primitive::Triangle;
    if (++streams_ > kMaxStreams)
      context_.report(parameter.range, RoleInWrongStage, entry_.stage, "a fifth stream");
    else if (streams_ > 1 && (primitive != Primitive::Point || entry_.outputPrimitive != Primitive::Point))
      context_.report(parameter.range, StreamsNeedPoints);
    entry_.outputPrimitive = primitive;
  }

  void checkPrimitive(const Variable& parameter) {
    const RoleInfo& info = roleOf(parameter);
    const uint32_t vertices = verticesOf(info.primitive);
    if (entry_.inputPrimitive != Primitive::None && entry_.inputPrimitive != info.primitive)
      context_.report(parameter.range, RoleRepeated, "kind of primitive");
    else if (parameter.direction != Direction::In)
      context_.report(parameter.range, RoleDirection, info.name, "in");
    else if (!parameter.type->isArray() || parameter.type->length == 0)
      context_.report(parameter.range, RoleType, info.name, "an array of " + std::to_string(vertices));
    else if (parameter.type->length != vertices)
      context_.report(parameter.range, RoleLength, info.name, "an array of " + std::to_string(vertices));
    entry_.inputPrimitive = info.primitive;
  }

  void checkPatch(const Variable& parameter) {
    const char* name = roleOf(parameter).name;
    const uint32_t points = lengthOf(parameter.type);
    const bool isOwnOutput = entry_.stage == Stage::Hull && parameter.annotations->role == ParameterRole::OutputPatch;
    if (parameter.direction != Direction::In)
      context_.report(parameter.range, RoleDirection, name, "in");
    else if (points == 0 || points > kMaxControlPoints)
      context_.report(parameter.range, RoleType, name, "of 1 to 32 control points");
    if (!isOwnOutput) entry_.inputControlPoints = points;
  }

  void checkMeshParameter(const Variable& parameter) {
    const ParameterRole role = parameter.annotations->role;
    const char* name = roleOf(parameter).name;
    const Type* type = parameter.type;
    if (role == ParameterRole::Payload) {
      if (parameter.direction == Direction::Out || parameter.direction == Direction::InOut)
        context_.report(parameter.range, RoleDirection, name, "in");
      else if (containsHandle(type))
        context_.report(parameter.range, RoleType, name, "a struct of numbers");
      return;
    }
    if (parameter.direction == Direction::In || parameter.direction == Direction::InOut) {
      context_.report(parameter.range, RoleDirection, name, "out");
      return;
    }
    if (!type->isArray() || type->length == 0 || type->element->isArray()) {
      context_.report(parameter.range, RoleType, name, "an array of constant length");
      return;
    }
    if (type->length > kMaxMeshOutputs) context_.report(parameter.range, RoleLength, name, "at most 256 long");
    uint32_t& count = role == ParameterRole::Vertices ? entry_.maxVertices : entry_.maxPrimitives;
    if (count != 0 && count != type->length)
      context_.report(parameter.range, RoleLength, name,
                      std::to_string(count) + " long: there is one for each primitive");
    count = std::max(count, type->length);
    if (role != ParameterRole::Indices) return;
    const uint32_t corners = verticesOf(entry_.outputPrimitive);
    const Type* element = type->element;
    if (corners != 0 &&
        (!element->isNumeric() || !isInteger(element->scalar) || (corners > 1 && element->components() != corners)))
      context_.report(parameter.range, RoleType, name,
                      "an array of " + describe(scalarOrVectorType(ScalarKind::UInt, corners)) + " for this topology");
  }

  /// Reads in the functions that an output is passed to are found when those are specialised.
  void checkMeshReads(const Function& function) {
    const bool needsWholeIndices = context_.options.convention == Convention::Dxc && targetsDirect3D(context_.options);
    forEachExpr(function.body, [&](Expr*& expr) {
      if (needsWholeIndices && isAccess(expr) && expr->operand(0)->type->isVector() &&
          expr->type != expr->operand(0)->type)
        if (const Variable* root = rootVariable(expr); root && root->annotations->role == ParameterRole::Indices)
          context_.report(expr->range, PartialIndices);
      for (unsigned index = isAccess(expr) ? 1 : 0; index < expr->operands.size(); ++index) {
        const Variable* root = rootVariable(expr->operand(index));
        const bool onlyWrites = expr->is(ExprKind::Assign) ? index == 0 && expr->binary == BinaryOp::None
                                                           : writesOperand(expr, index) && !isIncrement(expr);
        if (root && isMeshOutput(*root) && !onlyWrites) context_.report(expr->operand(index)->range, MeshOutputRead);
      }
    });
  }

  const EntryContext& context_;
  EntryPoint& entry_;
  uint32_t streams_ = 0;
};

}  // namespace

void checkRayParameters(const EntryContext& context, const Function& function, Stage stage) {
  if (!function.result->isVoid()) context.report(function.range, MustReturnVoid, stage);
  const bool isHit = stage == Stage::AnyHit || stage == Stage::ClosestHit;
  const size_t count = isHit ? 2 : stage == Stage::Miss || stage == Stage::Callable ? 1 : 0;
  if (function.parameters.size() != count) {
    static constexpr const char* kWanted[] = {"no parameters", "one 'inout' parameter",
                                              "an 'inout' payload and the hit's attributes"};
    context.report(function.range, RayParameterCount, stage, kWanted[count]);
    return;
  }
  for (const Variable* parameter : function.parameters) {
    const bool isPayload = parameter == function.parameters[0];
    const char* name = !isPayload ? "the attributes" : stage == Stage::Callable ? "the data" : "the payload";
    if (!isPlainStruct(parameter->type))
      context.report(parameter->range, RoleType, name, "a struct of numbers");
    else if (isPayload ? parameter->direction < Direction::InOut : parameter->direction != Direction::In)
      context.report(parameter->range, RoleDirection, name, isPayload ? "inout" : "in");
  }
}

void checkMeshAsDxc(const EntryContext& context, const Function& function) {
  uint32_t vertices = 0, indices = 0, primitives = 0;
  for (const Variable* parameter : function.parameters) {
    const ParameterRole role = parameter->annotations->role;
    const Type* element = role == ParameterRole::Payload ? parameter->type : parameter->type->withoutArrays();
    if (role == ParameterRole::Vertices) vertices = lengthOf(parameter->type);
    if (role == ParameterRole::Indices) indices = lengthOf(parameter->type);
    if (role == ParameterRole::Primitives) primitives = lengthOf(parameter->type);
    if (role == ParameterRole::Indices && element->scalar != ScalarKind::UInt)
      context.report(parameter->range, RoleType, roleOf(*parameter).name, "made of uints");
    if (isOneOf(role, ParameterRole::Vertices, ParameterRole::Primitives, ParameterRole::Payload) &&
        !element->isStruct())
      context.report(parameter->range, RoleType, roleOf(*parameter).name, "made of a struct");
  }
  if (vertices == 0 || indices == 0)
    context.report(function.range, MeshOutputMissing, vertices == 0 ? "vertices" : "indices");
  else if (primitives != 0 && primitives != indices)
    context.report(function.range, MeshLengthsDiffer);
}

void checkParameters(const EntryContext& context, EntryPoint& entry) { ParameterChecker(context, entry).run(); }

}  // namespace hlsl2x::link
