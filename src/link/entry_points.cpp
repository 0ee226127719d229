#include "link/entry_points.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/walk.h"
#include "link/entry_checks.h"
#include "link/entry_signature.h"
#include "link/exports.h"
#include "link/program_rules.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;

/// Whether the declaration, or a field inside it, has a semantic that passes the test.
bool hasSemantic(const Annotations& declared, const Type* type, llvm::function_ref<bool(llvm::StringRef)> test) {
  const auto passes = [&](const Annotations& each) {
    return !each.semantic.empty() && test(Semantic::parse(each.semantic).name);
  };
  return passes(declared) || contains(type, [&](const Type* part) {
           return part->isStruct() &&
                  llvm::any_of(part->record->fields, [&](const Field& field) { return passes(*field.annotations); });
         });
}

/// Whether an input or output of the function is one of these system values.
bool passes(const Function& function, bool output, std::initializer_list<llvm::StringLiteral> names) {
  const auto test = [&](llvm::StringRef semantic) {
    return llvm::any_of(names, [&](llvm::StringRef name) { return semantic.equals_insensitive(name); });
  };
  return (output && hasSemantic(*function.annotations, function.result, test)) ||
         llvm::any_of(function.parameters, [&](const Variable* parameter) {
           return parameter->direction != (output ? Direction::In : Direction::Out) &&
                  hasSemantic(*parameter->annotations, parameter->type, test);
         });
}

bool dispatchesMesh(Function* function) {
  bool found = false;
  for (const Function* reached : reachableFunctions(function))
    forEachExpr(reached->body, [&](Expr*& expr) { found |= expr->is(Intrinsic::DispatchMesh); });
  return found;
}

/// The stage that a function's attributes state.
std::optional<Stage> stageFromAttributes(Function* function) {
  if (function->annotations->attributes.empty()) return std::nullopt;
  if (const std::optional<Stage> marked = markedStage(*function)) return marked;
  const auto has = [&](llvm::StringRef name) { return findAttribute(*function, name) != nullptr; };
  if (has("numthreads") && has("outputtopology")) return Stage::Mesh;
  if (has("numthreads")) return dispatchesMesh(function) ? Stage::Amplification : Stage::Compute;
  if (has("maxvertexcount")) return Stage::Geometry;
  if (has("patchconstantfunc")) return Stage::Hull;
  if (has("domain")) return Stage::Domain;
  if (has("earlydepthstencil")) return Stage::Pixel;
  return std::nullopt;
}

std::optional<Stage> stageFromSemantics(const Function& function) {
  if (passes(function, true, {"SV_Target", "SV_Depth", "SV_DepthGreaterEqual", "SV_DepthLessEqual"}))
    return Stage::Pixel;
  if (passes(function, false, {"SV_DomainLocation"})) return Stage::Domain;
  if (passes(function, true, {"SV_Position"}) || passes(function, false, {"SV_VertexID"})) return Stage::Vertex;
  if (function.result->isVoid() && passes(function, false, {"SV_Position"})) return Stage::Pixel;
  if (passes(function, false, {"SV_DispatchThreadID", "SV_GroupID", "SV_GroupThreadID", "SV_GroupIndex"}))
    return Stage::Compute;
  return std::nullopt;
}

using Candidate = EntryFunction;

bool hasAnySemantic(const Annotations& declared, const Type* type) {
  return hasSemantic(declared, type, [](llvm::StringRef) { return true; });
}

bool lacksInputs(const Function& function) {
  return llvm::any_of(function.parameters, [](const Variable* parameter) {
    return !isUniformParameter(parameter) && !hasAnySemantic(*parameter->annotations, parameter->type);
  });
}

/// The functions that look like entry points. Without attributes, one that others call is only a helper.
std::vector<Candidate> findCandidates(const Module& unit, std::optional<Stage> wanted) {
  std::vector<Candidate> candidates;
  llvm::DenseSet<const Function*> helpers;
  for (Function* function : unit.functions) {
    if (!function->defined || function->isMethod) continue;
    const std::optional<Stage> stated = stageFromAttributes(function);
    const std::optional<Stage> stage = stated ? stated : stageFromSemantics(*function);
    if (stage && (!wanted || stage == wanted)) candidates.push_back({function, *stage});
  }
  if (candidates.size() < 2) return candidates;
  for (const Function* function : unit.functions)
    forEachExpr(function->body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Call)) helpers.insert(expr->function);
    });
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const Function& function = *candidate.function;
    return !stageFromAttributes(candidate.function) && (helpers.contains(&function) || lacksInputs(function));
  });
  return candidates;
}

std::string listCandidates(llvm::ArrayRef<Candidate> candidates) {
  constexpr size_t kMostListed = 20;
  std::string list;
  for (const Candidate& candidate : candidates.take_front(kMostListed))
    list += (list.empty() ? "'" : ", '") + candidate.function->name.str() + "' (" + describe(candidate.stage) + ")";
  return candidates.size() > kMostListed ? list + " and more" : list;
}

/// Definitions with this name or, failing that, with this name in some namespace.
std::vector<Function*> findNamed(const Module& unit, llvm::StringRef name) {
  std::vector<Function*> exact, nested;
  for (Function* function : unit.functions) {
    if (!function->defined || function->isMethod || !function->name.ends_with(name)) continue;
    if (function->name == name) exact.push_back(function);
    if (function->name.drop_back(name.size()).ends_with("::")) nested.push_back(function);
  }
  return exact.empty() ? nested : exact;
}

std::optional<Candidate> chooseOne(const EntryContext& context, SourceLocation start) {
  const Options& options = context.options;
  const llvm::StringRef name = options.entryPoint.empty() ? llvm::StringRef("main") : options.entryPoint;
  std::vector<Function*> named = findNamed(context.unit, name);
  if (named.size() > 1) {
    context.report(named[1]->range, EntryOverloaded, name).note(named[0]->range, OtherHere);
    return std::nullopt;
  }
  if (!named.empty()) {
    std::optional<Stage> stage = options.stage;
    if (!stage) stage = stageFromAttributes(named[0]);
    if (!stage) stage = stageFromSemantics(*named[0]);
    if (stage) return Candidate{named[0], *stage};
    context.report(named[0]->range, StageUnknown, name);
    return std::nullopt;
  }
  const std::vector<Candidate> candidates = findCandidates(context.unit, options.stage);
  if (!options.entryPoint.empty())
    context.report(start, EntryNotFound, name,
                   candidates.empty() ? "" : "; the source has " + listCandidates(candidates));
  else if (candidates.empty())
    context.report(start, NoCandidate, options.stage ? describe(*options.stage) + " " : "");
  else if (candidates.size() > 1)
    context.report(candidates[0].function->range, ManyCandidates, listCandidates(candidates));
  else
    return candidates[0];
  return std::nullopt;
}

std::vector<EntryPoint> choose(const EntryContext& context, SourceLocation start) {
  if (context.options.stage == Stage::Library) return chooseExports(context, start);
  const std::optional<Candidate> only = chooseOne(context, start);
  if (!only) return {};
  return {{only->function->name, only->stage, only->function}};
}

unsigned firstShaderModel(Stage stage) {
  return isRayStage(stage)                                       ? kShaderModel6_3
         : stage == Stage::Mesh || stage == Stage::Amplification ? kShaderModel6_5
                                                                 : kShaderModel6_0;
}

/// False if the entry point is too wrong for later checks to make sense.
bool checkEntry(const EntryContext& context, EntryPoint& entry) {
  const Function& function = *entry.function;
  const unsigned errors = context.diagnostics.errorCount();
  const auto isSound = [&] { return context.diagnostics.errorCount() == errors; };
  if (const std::optional<Stage> marked = markedStage(function); marked && marked != entry.stage)
    context.report(findAttribute(function, "shader")->range, StageConflict, entry.name, *marked, entry.stage);
  else if (entry.stage == Stage::Node)
    return true;  // checkCallGraphs refuses it.
  else if (context.options.shaderModel < firstShaderModel(entry.stage))
    context.report(function.range, NeedsModel, "a " + describe(entry.stage) + " shader",
                   modelName(firstShaderModel(entry.stage)));
  if (!isSound()) return false;
  readAttributes(context, entry);
  checkParameters(context, entry);
  if (!isSound()) return false;
  checkSemantics(context, entry);
  return true;
}

Function* withAttributes(Function* function, BorrowedAttributes borrowed) {
  if (borrowed.attributes.empty()) return function;
  llvm::SmallVector<Attribute> attributes(function->annotations->attributes);
  llvm::append_range(attributes, borrowed.attributes);
  Annotations* annotations = borrowed.arena->make<Annotations>(*function->annotations);
  annotations->attributes = borrowed.arena->copy<Attribute>(attributes);
  Function* copy = borrowed.arena->make<Function>(*function);
  copy->annotations = annotations;
  return copy;
}

/// The stage of a function that could write what `later` reads. Most are told from helpers by their first parameter.
std::optional<Stage> stageBefore(Stage later, Function* function) {
  if (!function->defined || function->isMethod) return std::nullopt;
  if (findAttribute(*function, "numthreads") && !findAttribute(*function, "outputtopology")) return std::nullopt;
  if (const std::optional<Stage> stated = stageFromAttributes(function)) return stated;
  if (lacksInputs(*function) || (function->parameters.empty() && !function->result->isStruct())) return std::nullopt;
  const std::optional<Stage> implied = stageFromSemantics(*function);
  // Before a hull or geometry shader, a vertex shader need not write a position.
  return implied || later == Stage::Pixel ? implied : Stage::Vertex;
}

}  // namespace

std::vector<EntryPoint> selectEntryPoints(const Module& unit, const Options& options, Diagnostics& diagnostics,
                                          SourceLocation start, BorrowedAttributes borrowed) {
  const EntryContext context{unit, options, diagnostics};
  const unsigned errors = diagnostics.errorCount();
  for (const Function* function : unit.functions) checkAttributes(context, *function);
  checkTargetIndices(context);
  if (diagnostics.errorCount() != errors) return {};

  std::vector<EntryPoint> entries;
  for (EntryPoint& entry : choose(context, start)) {
    entry.function = withAttributes(entry.function, borrowed);
    if (entry.stage == Stage::Library) checkLinkedSignature(context, *entry.function);
    if (entry.stage == Stage::Library || checkEntry(context, entry)) entries.push_back(std::move(entry));
  }
  checkCallGraphs(context, entries);
  return entries;
}

EntryFunction findEntry(const Module& unit, const Options& options) {
  if (options.stage == Stage::Library) return {};
  Diagnostics unreported;
  return chooseOne({unit, options, unreported}, {}).value_or(EntryFunction());
}

std::vector<EntryPoint> findEarlierStages(const Module& unit, Stage stage, const Options& options) {
  std::vector<EntryPoint> entries;
  for (Function* function : unit.functions) {
    const std::optional<Stage> earlier = stageBefore(stage, function);
    if (!earlier || !mayFollow(*earlier, stage)) continue;
    Diagnostics unreported;
    try {
      EntryPoint entry{function->name, *earlier, function};
      if (checkEntry({unit, options, unreported}, entry) && !unreported.hasErrors())
        entries.push_back(std::move(entry));
    } catch (const CompilationStopped&) {
      continue;  // It passes a limit, so it is no sound entry point either.
    }
  }
  return entries;
}

std::vector<llvm::StringRef> entryPointCandidates(const Module& unit) {
  std::vector<llvm::StringRef> names;
  for (const Candidate& candidate : findCandidates(unit, std::nullopt)) names.push_back(candidate.function->name);
  return names;
}

}  // namespace hlsl2x::link
