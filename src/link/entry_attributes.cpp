#include <bit>
#include <cmath>

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "link/entry_checks.h"
#include "link/entry_signature.h"

namespace hlsl2x::link {
namespace {

using namespace ir;
using namespace entry_diag;
using traits::bit;

template <typename Value>
struct Choice {
  llvm::StringLiteral name;
  Value value;
};

constexpr Choice<Stage> kStages[] = {{"compute", Stage::Compute},
                                     {"vertex", Stage::Vertex},
                                     {"pixel", Stage::Pixel},
                                     {"hull", Stage::Hull},
                                     {"domain", Stage::Domain},
                                     {"geometry", Stage::Geometry},
                                     {"mesh", Stage::Mesh},
                                     {"amplification", Stage::Amplification},
                                     {"raygeneration", Stage::RayGeneration},
                                     {"intersection", Stage::Intersection},
                                     {"anyhit", Stage::AnyHit},
                                     {"closesthit", Stage::ClosestHit},
                                     {"miss", Stage::Miss},
                                     {"callable", Stage::Callable},
                                     {"node", Stage::Node}};
constexpr Choice<Primitive> kDomains[] = {
    {"tri", Primitive::Triangle}, {"quad", Primitive::Quad}, {"isoline", Primitive::Isoline}};
constexpr Choice<Partitioning> kPartitionings[] = {{"integer", Partitioning::Integer},
                                                   {"pow2", Partitioning::Pow2},
                                                   {"fractional_even", Partitioning::FractionalEven},
                                                   {"fractional_odd", Partitioning::FractionalOdd}};
constexpr Choice<Primitive> kHullTopologies[] = {{"point", Primitive::Point},
                                                 {"line", Primitive::Line},
                                                 {"triangle_cw", Primitive::Triangle},
                                                 {"triangle_ccw", Primitive::Triangle}};
/// Vulkan has points too.
constexpr Choice<Primitive> kMeshTopologies[] = {
    {"triangle", Primitive::Triangle}, {"line", Primitive::Line}, {"point", Primitive::Point}};

constexpr Choice<Primitive> kAllTopologies[] = {{"point", Primitive::Point},
                                                {"line", Primitive::Line},
                                                {"triangle", Primitive::Triangle},
                                                {"triangle_cw", Primitive::Triangle},
                                                {"triangle_ccw", Primitive::Triangle}};

enum class Takes : uint8_t { Anything, Integers, Strings, Number };

struct KnownAttribute {
  llvm::StringLiteral name;
  unsigned stages;
  uint8_t leastArguments, mostArguments;
  Takes takes = Takes::Anything;
};

constexpr unsigned kGroups = bit(Stage::Compute) | bit(Stage::Mesh) | bit(Stage::Amplification) | bit(Stage::Node);
constexpr unsigned kTessellation = bit(Stage::Hull) | bit(Stage::Domain);

constexpr KnownAttribute kKnownAttributes[] = {
    {"shader", traits::AnyStage, 1, 1},
    {"numthreads", kGroups, 3, 3, Takes::Integers},
    {"wavesize", bit(Stage::Compute) | bit(Stage::Node), 1, 3},
    {"earlydepthstencil", bit(Stage::Pixel), 0, 0},
    {"domain", kTessellation, 1, 1},
    {"partitioning", kTessellation, 1, 1},
    {"outputtopology", kTessellation | bit(Stage::Mesh), 1, 1},
    {"outputcontrolpoints", traits::AnyStage, 1, 1},
    {"patchconstantfunc", traits::AnyStage, 1, 1, Takes::Strings},
    {"maxtessfactor", traits::AnyStage, 1, 1, Takes::Number},
    {"maxvertexcount", bit(Stage::Geometry), 1, 1, Takes::Integers},
    {"instance", bit(Stage::Geometry), 1, 1, Takes::Integers},
    {"clipplanes", bit(Stage::Vertex), 0, 6},
    {"rootsignature", traits::AnyStage, 1, 1, Takes::Strings},
    {"experimental", traits::AnyStage, 2, 2, Takes::Strings},
    {"noinline", traits::AnyStage, 0, 0},
    {"nodelaunch", bit(Stage::Node), 1, 1, Takes::Strings},
    {"nodeisprogramentry", bit(Stage::Node), 0, 0},
    {"nodeid", bit(Stage::Node), 1, 2},
    {"nodelocalrootargumentstableindex", bit(Stage::Node), 1, 1, Takes::Integers},
    {"nodeshareinputof", bit(Stage::Node), 1, 2},
    {"nodedispatchgrid", bit(Stage::Node), 3, 3, Takes::Integers},
    {"nodemaxdispatchgrid", bit(Stage::Node), 3, 3, Takes::Integers},
    {"nodemaxrecursiondepth", bit(Stage::Node), 1, 1, Takes::Integers}};

/// What a function that is marked with a stage must have, whether or not it is the entry point.
constexpr Choice<Stage> kNeededAttributes[] = {
    {"numthreads", Stage::Amplification}, {"numthreads", Stage::Mesh},        {"outputtopology", Stage::Mesh},
    {"maxvertexcount", Stage::Geometry},  {"patchconstantfunc", Stage::Hull}, {"outputtopology", Stage::Hull},
    {"outputcontrolpoints", Stage::Hull}};

std::string describeArguments(const KnownAttribute& known) {
  static constexpr const char* kNumbers[] = {"no", "one", "two", "three", "four", "five", "six"};
  const std::string most =
      std::string(kNumbers[known.mostArguments]) + (known.mostArguments == 1 ? " argument" : " arguments");
  if (known.leastArguments == known.mostArguments) return most;
  return known.leastArguments == 0 ? "at most " + most : kNumbers[known.leastArguments] + (" to " + most);
}

const KnownAttribute* findKnown(llvm::StringRef name) {
  const auto* found = llvm::find_if(kKnownAttributes, [&](const KnownAttribute& known) { return known.name == name; });
  return found == std::end(kKnownAttributes) ? nullptr : found;
}

template <typename Value, size_t Count>
std::optional<Value> findChoice(const Attribute* attribute, const Choice<Value> (&choices)[Count]) {
  if (!attribute || attribute->arguments.empty()) return std::nullopt;
  for (const Choice<Value>& choice : choices)
    if (attribute->arguments[0].text.equals_insensitive(choice.name)) return choice.value;
  return std::nullopt;
}

template <typename Value, size_t Count>
void readChoice(const EntryContext& context, const Attribute* attribute, const Choice<Value> (&choices)[Count],
                Value& result) {
  const auto isSpelledSo = [&](const Choice<Value>& choice) { return choice.name == attribute->arguments[0].text; };
  const std::optional<Value> value = findChoice(attribute, choices);
  // DXC takes only lower case.
  if (value && (context.options.convention != Convention::Dxc || llvm::any_of(choices, isSpelledSo))) {
    result = *value;
  } else if (attribute) {
    std::string names;
    for (const Choice<Value>& choice : choices) names += (names.empty() ? "\"" : ", \"") + choice.name.str() + '"';
    context.report(attribute->range, ArgumentChoice, attribute->name, names);
  }
}

std::optional<uint32_t> wholeNumber(const AttributeArgument& argument) {
  const double value = argument.number.value_or(-1);
  if (!(value >= 0 && value <= UINT32_MAX) || value != std::floor(value)) return std::nullopt;
  return static_cast<uint32_t>(value);
}

void readCount(const EntryContext& context, const Attribute* attribute, uint32_t least, uint32_t most,
               uint32_t& result) {
  if (!attribute) return;
  const std::optional<uint32_t> value = wholeNumber(attribute->arguments[0]);
  if (value && *value >= least && *value <= most)
    result = *value;
  else
    context.report(attribute->range, ArgumentRange, attribute->name, least, most);
}

bool sameArguments(const Attribute& first, const Attribute& second) {
  return llvm::equal(first.arguments, second.arguments, [](const AttributeArgument& a, const AttributeArgument& b) {
    return a.number == b.number && (a.number || a.text.equals_insensitive(b.text));
  });
}

void checkWaveSize(const EntryContext& context, const Attribute& attribute) {
  llvm::SmallVector<uint32_t, 3> sizes;
  for (const AttributeArgument& argument : attribute.arguments) sizes.push_back(wholeNumber(argument).value_or(0));
  if (llvm::any_of(sizes, [](uint32_t size) { return size < 4 || size > 128 || !std::has_single_bit(size); }))
    context.report(attribute.range, BadWaveSize);
  else if (sizes.size() > 1 && sizes[0] > sizes[1])
    context.report(attribute.range, BadWaveRange, sizes[0], sizes[1]);
  else if (sizes.size() > 1 && sizes[0] == sizes[1] && context.options.convention == Convention::Dxc)
    context.report(attribute.range, SingleWaveSize, sizes[0]);
  else if (sizes.size() > 2 && (sizes[2] < sizes[0] || sizes[2] > sizes[1]))
    context.report(attribute.range, BadPreferredWaveSize, sizes[2], sizes[0], sizes[1]);
}

bool isClipPlane(const Expr* plane) {
  if (!plane) return false;
  for (const Expr* part = plane; isAccess(part); part = part->operand(0))
    if (part->is(ExprKind::Index) && !evaluate(part->operand(1))) return false;
  return plane->type->isVector() && isFloat(plane->type->scalar) && rootVariable(plane) != nullptr &&
         isReadOnly(plane) && addressSpaceOf(plane) != AddressSpace::Texture;
}

void checkArgumentKinds(const EntryContext& context, const Attribute& attribute, Takes takes) {
  for (const AttributeArgument& argument : attribute.arguments) {
    // DXC lets the bare name of a uniform pass with a warning, so only an entry point is refused for it.
    const bool isInteger = argument.number || (argument.value && argument.value->is(ExprKind::Member));
    if (takes == Takes::Integers && !isInteger)
      context.report(argument.range, ArgumentKind, attribute.name, "an integer constant");
    else if (takes == Takes::Number && !argument.number)
      context.report(argument.range, ArgumentKind, attribute.name, "a number");
    else if (takes == Takes::Strings && (argument.number || argument.value))
      context.report(argument.range, ArgumentKind, attribute.name, "a string");
  }
}

void checkArgumentValues(const EntryContext& context, const Attribute& attribute) {
  Stage stage = {};
  Primitive primitive = {};
  Partitioning partitioning = {};
  uint32_t points = 0;
  if (attribute.name == "wavesize") checkWaveSize(context, attribute);
  if (attribute.name == "shader") readChoice(context, &attribute, kStages, stage);
  if (attribute.name == "domain") readChoice(context, &attribute, kDomains, primitive);
  if (attribute.name == "partitioning") readChoice(context, &attribute, kPartitionings, partitioning);
  if (attribute.name == "outputtopology") readChoice(context, &attribute, kAllTopologies, primitive);
  if (attribute.name == "outputcontrolpoints") readCount(context, &attribute, 1, 32, points);
  if (attribute.name != "clipplanes") return;
  for (const AttributeArgument& argument : attribute.arguments)
    if (!isClipPlane(argument.value) ||
        (context.options.convention != Convention::Dxc && argument.value->type->columns != 4))
      context.report(argument.range, BadClipPlane);
}

/// The rules of a stage that DXC applies to each function with a `shader` attribute.
void checkMarkedFunction(const EntryContext& context, const Function& function, Stage stage) {
  for (const auto& [name, needingStage] : kNeededAttributes)
    if (needingStage == stage && !findAttribute(function, name))
      context.report(function.range, MissingAttribute, stage, function.name, name);
  if (isRayStage(stage)) checkRayParameters(context, function, stage);
}

/// DXC's SPIR-V overlooks a misplaced attribute unless its front end refuses it.
bool isNeverOverlooked(const KnownAttribute& known) {
  return known.name == "wavesize" || known.stages == bit(Stage::Node);
}

class AttributeReader {
 public:
  AttributeReader(const EntryContext& context, EntryPoint& entry)
      : context_(context), entry_(entry), function_(*entry.function) {}

  void run() {
    entry_.attributes = function_.annotations->attributes;
    for (const Attribute& attribute : entry_.attributes)
      if (const KnownAttribute* known = findKnown(attribute.name); known && !(known->stages & bit(entry_.stage)))
        context_.report(attribute.range,
                        isNeverOverlooked(*known) ? AttributeForOtherStage : AttributeInWrongStage(context_.options),
                        attribute.name, entry_.stage);
    if (hasThreadGroup(entry_.stage)) readThreadGroup();
    switch (entry_.stage) {
      case Stage::Vertex: return readClipPlanes();
      case Stage::Compute: return readWaveSize();
      case Stage::Hull: return readHull();
      case Stage::Domain: return readDomain();
      case Stage::Mesh: return readChoice(context_, needed("outputtopology"), kMeshTopologies, entry_.outputPrimitive);
      case Stage::Geometry:
        readCount(context_, needed("maxvertexcount"), 0, 1024, entry_.maxVertices);
        return readCount(context_, find("instance"), 1, 32, entry_.instances);
      case Stage::Pixel:
        entry_.earlyDepthStencil = find("earlydepthstencil") != nullptr;
        entry_.waveOpsIncludeHelperLanes = find("waveopsincludehelperlanes") != nullptr;
        return;
      default: return;
    }
  }

 private:
  const Attribute* find(llvm::StringRef name) const { return findAttribute(function_, name); }

  const Attribute* needed(llvm::StringRef name, const DiagnosticKind& otherwise = MissingAttribute) const {
    if (!find(name)) context_.report(function_.range, otherwise, entry_.stage, entry_.name, name);
    return find(name);
  }

  void readClipPlanes() {
    const Attribute* attribute = find("clipplanes");
    if (!attribute) return;
    for (const AttributeArgument& argument : attribute->arguments) {
      if (argument.value && argument.value->type->components() == 4)
        entry_.clipPlanes.push_back(argument.value);
      else
        context_.report(argument.range, BadClipPlane);
    }
  }

  void readThreadGroup() {
    const Attribute* attribute = needed("numthreads");
    if (!attribute) return;
    std::array<uint32_t, 3>& size = entry_.threadGroupSize;
    double total = 1;
    for (unsigned axis = 0; axis < 3; ++axis) total *= size[axis] = wholeNumber(attribute->arguments[axis]).value_or(0);
    Report* report = nullptr;
    if (total < 1 || total > 1024)
      report = &context_.report(function_.range, EmptyGroup, entry_.name);
    else if (entry_.stage != Stage::Compute && total > 128)
      report = &context_.report(function_.range, GroupTooLarge, entry_.name, "128 threads");
    else if (entry_.stage == Stage::Compute && size[2] > 64)
      report = &context_.report(function_.range, GroupTooLarge, entry_.name, "64 threads in z");
    if (report) report->note(attribute->range, GroupSizeHere);
  }

  void readWaveSize() {
    const Attribute* attribute = find("wavesize");
    if (!attribute) return;
    const llvm::ArrayRef<AttributeArgument> sizes = attribute->arguments;
    if (const unsigned model = sizes.size() > 1 ? kShaderModel6_8 : kShaderModel6_6;
        context_.options.shaderModel < model)
      context_.report(attribute->range, AttributeNeedsModel, sizes.size() > 1 ? "a range of wave sizes" : "WaveSize",
                      modelName(model));
    entry_.waveSizeMin = wholeNumber(sizes[0]).value_or(0);
    if (sizes.size() < 2 || sizes[1].number == sizes[0].number) return;
    entry_.waveSizeMax = wholeNumber(sizes[1]).value_or(0);
    if (sizes.size() > 2) entry_.waveSizePreferred = wholeNumber(sizes[2]).value_or(0);
  }

  void readHull() {
    const DiagnosticKind& missing = MissingHullAttribute(context_.options);
    if (const Attribute* attribute = needed("patchconstantfunc")) findPatchFunction(*attribute);
    readChoice(context_, needed("domain", missing), kDomains, entry_.inputPrimitive);
    readChoice(context_, needed("partitioning", missing), kPartitionings, entry_.partitioning);
    readCount(context_, needed("outputcontrolpoints"), 1, 32, entry_.outputControlPoints);
    const Attribute* topology = needed("outputtopology");
    readTopology(topology);
    if (entry_.outputPrimitive == (entry_.inputPrimitive == Primitive::Isoline ? Primitive::Triangle : Primitive::Line))
      context_.report(topology->range, TopologyAgainstDomain);
    if (const Attribute* attribute = find("maxtessfactor")) {
      const double factor = attribute->arguments[0].number.value_or(0);
      if (factor >= 1 && factor <= 64)
        entry_.maxTessFactor = static_cast<float>(factor);
      else if (targetsDirect3D(context_.options))
        context_.report(attribute->range, ArgumentCount, attribute->name, "a number from 1 to 64");
    }
  }

  void readTopology(const Attribute* topology) {
    readChoice(context_, topology, kHullTopologies, entry_.outputPrimitive);
    entry_.clockwise = topology && topology->arguments[0].text.equals_insensitive("triangle_cw");
  }

  /// Among overloads, the last that has something to give.
  void findPatchFunction(const Attribute& attribute) {
    const llvm::StringRef name = attribute.arguments[0].text;
    const std::string sibling = (function_.name.rsplit("::").first + "::" + name).str();
    for (Function* function : context_.unit.functions) {
      if (!function->defined || function->isMethod || (function->name != name && function->name != sibling)) continue;
      const bool hasOutputs = function->result->isStruct() || !function->annotations->semantic.empty() ||
                              llvm::any_of(function->parameters, [](const Variable* parameter) {
                                return parameter->direction == Direction::Out;
                              });
      if (function != &function_ && (hasOutputs || !entry_.patchConstantFunction))
        entry_.patchConstantFunction = function;
    }
    if (!entry_.patchConstantFunction) context_.report(attribute.range, NoPatchFunction, name);
  }

  /// GLSL states spacing and winding in the domain shader, so they are taken from the source's hull shaders if it does
  /// not give them itself and those agree.
  void readDomain() {
    readChoice(context_, needed("domain"), kDomains, entry_.inputPrimitive);
    const auto agreed = [&](llvm::StringRef name) -> const Attribute* {
      const Attribute* result = find(name);
      if (result) return result;
      for (const Function* hull : context_.unit.functions) {
        const Attribute* attribute = findAttribute(*hull, name);
        if (!attribute || findChoice(findAttribute(*hull, "domain"), kDomains) != entry_.inputPrimitive) continue;
        if (result && !sameArguments(*result, *attribute)) return nullptr;
        result = attribute;
      }
      return result;
    };
    entry_.partitioning = findChoice(agreed("partitioning"), kPartitionings).value_or(Partitioning::Integer);
    if (const Attribute* topology = agreed("outputtopology"); findChoice(topology, kHullTopologies))
      readTopology(topology);
  }

  const EntryContext& context_;
  EntryPoint& entry_;
  const Function& function_;
};

}  // namespace

const Attribute* findAttribute(const Function& function, llvm::StringRef name) {
  for (const Attribute& attribute : function.annotations->attributes)
    if (attribute.name == name) return &attribute;
  return nullptr;
}

std::optional<Stage> markedStage(const Function& function) {
  return findChoice(findAttribute(function, "shader"), kStages);
}

void checkAttributes(const EntryContext& context, const Function& function) {
  const std::optional<Stage> marked = markedStage(function);
  const bool isChecked = marked && context.options.convention == Convention::Dxc;
  for (const Attribute& attribute : function.annotations->attributes) {
    const KnownAttribute* known = findKnown(attribute.name);
    if (!known) continue;
    const Attribute& first = *findAttribute(function, attribute.name);
    if (attribute.arguments.size() < known->leastArguments || attribute.arguments.size() > known->mostArguments) {
      context.report(attribute.range, ArgumentCount, attribute.name, describeArguments(*known));
    } else if (!sameArguments(first, attribute)) {
      context.report(first.range, AttributeConflict, attribute.name).note(attribute.range, OtherHere);
    } else {
      checkArgumentKinds(context, attribute, known->takes);
      checkArgumentValues(context, attribute);
    }
    if (isChecked && isNeverOverlooked(*known) && !(known->stages & bit(*marked)))
      context.report(attribute.range, AttributeForOtherStage, attribute.name, *marked);
  }
  if (isChecked) checkMarkedFunction(context, function, *marked);
}

void readAttributes(const EntryContext& context, EntryPoint& entry) { AttributeReader(context, entry).run(); }

}  // namespace hlsl2x::link
