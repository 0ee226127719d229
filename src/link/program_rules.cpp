#include "link/program_rules.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "link/entry_checks.h"

namespace hlsl2x::link {
namespace {

using namespace ir;

HLSL2X_ERROR(NotInPrograms, "program-stages", "a program has no {0} shader; compile it as part of a library");
HLSL2X_ERROR(StageRepeated, "program-stages", "the program has another {0} shader");
HLSL2X_ERROR(StageMissing, "program-stages", "the program's {0} shader needs {1} shader {2} it");
HLSL2X_ERROR(StagesApart, "program-stages", "one program cannot have both {0} and {1} shaders");
HLSL2X_ERROR(StateDiffers, "program-state", "the {0} shader and the {1} shader disagree on {2}");
HLSL2X_NOTE(EarlierStage, "the {0} shader is here");

constexpr Stage kPipeline[] = {Stage::Amplification, Stage::Mesh,     Stage::Vertex, Stage::Hull,
                               Stage::Domain,        Stage::Geometry, Stage::Pixel,  Stage::Compute};

/// What an amplification shader sends or a mesh shader takes, or null.
const Type* payloadOf(const EntryPoint& entry) {
  const Type* payload = nullptr;
  for (const Variable* parameter : entry.function->parameters)
    if (parameter->annotations->role == ParameterRole::Payload) payload = parameter->type;
  if (entry.stage != Stage::Amplification) return payload;
  for (const Function* function : reachableFunctions(entry.function))
    forEachExpr(function->body, [&](Expr*& expr) {
      if (expr->is(Intrinsic::DispatchMesh)) payload = expr->operands.back()->type;
    });
  return payload;
}

/// Types of different modules are different pointers.
bool haveSameShape(const Type* first, const Type* second) {
  if (first->kind != second->kind) return false;
  if (first->isArray()) return first->length == second->length && haveSameShape(first->element, second->element);
  if (!first->isStruct()) return first == second || !first->isNumeric();
  return llvm::equal(first->record->fields, second->record->fields,
                     [](const Field& a, const Field& b) { return haveSameShape(a.type, b.type); });
}

/// Empty if they agree.
std::string findDisagreement(const EntryPoint& earlier, const EntryPoint& later) {
  if (later.stage == Stage::Domain) {
    if (later.inputPrimitive != earlier.inputPrimitive) return "the domain";
    if (later.partitioning != earlier.partitioning) return "the partitioning";
    if (later.outputPrimitive != earlier.outputPrimitive || later.clockwise != earlier.clockwise)
      return "the output topology";
    if (later.inputControlPoints != 0 && later.inputControlPoints != earlier.outputControlPoints)
      return "the number of control points: " + std::to_string(later.inputControlPoints) + " are read and " +
             std::to_string(earlier.outputControlPoints) + " written";
  }
  if (earlier.stage == Stage::Domain && later.stage == Stage::Geometry &&
      later.inputPrimitive != earlier.outputPrimitive)
    return "the kind of primitive";
  if (const Type* taken = later.stage == Stage::Mesh ? payloadOf(later) : nullptr) {
    const Type* sent = payloadOf(earlier);
    if (sent && (leafCount(sent) != leafCount(taken) || !haveSameShape(sent, taken))) return "the payload's members";
  }
  return {};
}

}  // namespace

unsigned pipelinePosition(Stage stage) { return llvm::find(kPipeline, stage) - std::begin(kPipeline); }

bool mayFollow(Stage before, Stage stage) {
  switch (stage) {
    case Stage::Mesh: return before == Stage::Amplification;
    case Stage::Hull: return before == Stage::Vertex;
    case Stage::Domain: return before == Stage::Hull;
    case Stage::Geometry: return before == Stage::Vertex || before == Stage::Domain;
    case Stage::Pixel: return llvm::is_contained({Stage::Vertex, Stage::Domain, Stage::Geometry, Stage::Mesh}, before);
    default: return false;
  }
}

std::optional<Report> checkSuccession(std::optional<Stage> before, Stage stage, SourceRange where) {
  if (!llvm::is_contained(kPipeline, stage)) return makeReport(where, NotInPrograms, stage);
  if (!before) {
    if (llvm::is_contained({Stage::Vertex, Stage::Amplification, Stage::Mesh, Stage::Compute}, stage)) return {};
    return makeReport(where, StageMissing, stage, stage == Stage::Pixel ? "a vertex or mesh" : "a vertex", "before");
  }
  if (mayFollow(*before, stage)) return {};
  if (before == stage) return makeReport(where, StageRepeated, stage);
  if (before == Stage::Vertex && stage == Stage::Domain)
    return makeReport(where, StageMissing, stage, "a hull", "before");
  if (std::optional<Report> missing = checkLastStage(*before, where)) return missing;
  return makeReport(where, StagesApart, *before, stage);
}

std::optional<Report> checkLastStage(Stage stage, SourceRange where) {
  if (stage != Stage::Hull && stage != Stage::Amplification) return {};
  return makeReport(where, StageMissing, stage, stage == Stage::Hull ? "a domain" : "a mesh", "after");
}

std::vector<Attribute> tessellationAttributesFor(const Function& function, const Function& partner, Arena& arena) {
  std::vector<Attribute> attributes;
  for (const char* name : {"domain", "partitioning", "outputtopology", "outputcontrolpoints", "maxtessfactor"}) {
    const Attribute* stated = findAttribute(partner, name);
    if (!stated || stated->arguments.size() != 1 || findAttribute(function, name)) continue;
    AttributeArgument argument = stated->arguments.front();
    argument.range = function.range;
    attributes.push_back({stated->name, arena.copy<AttributeArgument>(argument), function.range});
  }
  return attributes;
}

std::vector<Mismatch> shareState(const EntryPoint& earlier, EntryPoint& later) {
  if (const std::string subject = findDisagreement(earlier, later); !subject.empty())
    return {{makeReport(later.function->range, StateDiffers, later.stage, earlier.stage, subject),
             makeReport(earlier.function->range, EarlierStage, earlier.stage)}};
  if (later.stage == Stage::Domain) {
    later.inputControlPoints = earlier.outputControlPoints;
    later.maxTessFactor = earlier.maxTessFactor;
  }
  return {};
}

}  // namespace hlsl2x::link
