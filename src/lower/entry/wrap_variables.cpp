#include "lower/entry/wrap_variables.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include "ir/builder.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using link::Element;
using link::Port;
using link::SignaturePoint;

SystemValue systemValueOf(const Element& element) {
  return element.systemValue ? element.systemValue->value : SystemValue::None;
}

Rate rateOf(const Port& port, SystemValue value) {
  if (port.point == SignaturePoint::MeshPrimitiveOut) return Rate::PerPrimitive;
  if (port.count != 0) return Rate::PerVertex;
  const bool isConstant =
      value == SystemValue::None || value == SystemValue::TessFactor || value == SystemValue::InsideTessFactor;
  const bool ofPatch = port.point == SignaturePoint::PatchOut || port.point == SignaturePoint::DomainIn;
  return ofPatch && isConstant ? Rate::PerPatch : Rate::Invocation;
}

std::string systemKey(SystemValue value, bool output) {
  return (output ? ">" : "<") + std::to_string(static_cast<unsigned>(value));
}

/// SV_DispatchThreadID as dispatchThreadID.
std::string nameFromSemantic(llvm::StringRef semantic) {
  semantic.consume_front_insensitive("SV_");
  std::string name = llvm::none_of(semantic, llvm::isLower) ? semantic.lower() : semantic.str();
  if (!name.empty()) name[0] = llvm::toLower(name[0]);
  return name;
}

/// A numeric type of another module, or an array of one.
const Type* importType(Module& module, const Type* type) {
  HLSL2X_ENSURE_STACK(importType(module, type));
  return type->isArray() ? module.arrayType(importType(module, type->element), type->length) : type;
}

}  // namespace

StageVariables::StageVariables(Context& context, const WrapOptions& options, EntryPoint& entry,
                               llvm::ArrayRef<Port> ports)
    : context_(context), options_(options), entry_(entry), ports_(ports) {}

std::vector<Wire> StageVariables::wire(const Port& port) {
  std::vector<Wire> wires = options_.direct3DSignature ? wireAsDeclared(port) : wireForTarget(port);
  std::erase_if(wires, [](const Wire& wire) { return !wire.variable; });
  return wires;
}

std::vector<Wire> StageVariables::wireForTarget(const Port& port) {
  std::vector<Wire> wires;
  for (const Element& element : port.elements) {
    Piece piece{port, element, element.type, 0};
    const SystemValue value = systemValueOf(element);
    if (value == SystemValue::None && staysWhole(port, element))
      wires.push_back({element.path, variableFor(piece)});
    else if (value == SystemValue::None || value == SystemValue::Target)
      wireRows(piece, element.path, wires);
    else
      wireSystemValue(port, element, wires);
  }
  return wires;
}

std::vector<Wire> StageVariables::wireAsDeclared(const Port& port) {
  std::vector<Wire> wires;
  std::map<std::vector<uint32_t>, const Variable*> firstOfField;
  for (const Element& element : port.elements) {
    Piece piece{port, element, element.type, 0};
    if (!element.systemValue && boundaryOf(port, element)) {
      wireRows(piece, element.path, wires);
      continue;
    }
    const size_t known = entry_.interface.size();
    Variable* variable = variableFor(piece);
    if (!variable) continue;
    wires.push_back({element.path, variable});
    const Variable* first =
        firstOfField.try_emplace(link::fieldsOnPath(port.type, element.path), variable).first->second;
    if (first != variable && entry_.interface.size() > known) variable->varying->continues = first;
  }
  return wires;
}

bool StageVariables::followsDxc(const Port& port, const Element& element) const {
  return context_.options.convention == Convention::Dxc && !boundaryOf(port, element);
}

bool StageVariables::staysWhole(const Port& port, const Element& element) const {
  const Type* leaf = element.type->withoutArrays();
  if (!followsDxc(port, element) || options_.onlyVectors || leaf->scalar == ScalarKind::Bool) return false;
  return !leaf->isMatrix() || isNativeMatrix(leaf);
}

/// In Direct3D each row of a signature holds a column of a column-major matrix. DXC's SPIR-V ignores the orientation.
void StageVariables::wireRows(Piece& piece, std::vector<uint32_t> path, std::vector<Wire>& wires) {
  const Type* type = piece.type;
  const ScalarKind scalar = type->scalar == ScalarKind::Bool ? ScalarKind::UInt : type->scalar;
  const auto nextVariable = [&](unsigned components) {
    return variableFor({piece.port, piece.element, scalarOrVectorType(scalar, components), piece.row++});
  };
  const bool byColumns = followsDxc(piece.port, piece.element) ? type->columns == 1 : !piece.element.rowMajor;
  if (type->isMatrix() && byColumns) {
    llvm::SmallVector<Variable*, 4> columns;
    while (columns.size() < type->columns) columns.push_back(nextVariable(type->rows));
    for (uint32_t row = 0; row < type->rows; ++row) {
      for (uint32_t column = 0; column < type->columns; ++column) {
        wires.push_back({path, columns[column], row});
        wires.back().path.push_back(row);
        if (type->columns > 1) wires.back().path.push_back(column);
      }
    }
  } else if (type->isMatrix() || type->isArray()) {
    path.push_back(0);
    for (; path.back() < partCount(type); ++path.back()) {
      piece.type = partType(type);
      wireRows(piece, path, wires);
    }
  } else {
    wires.push_back({std::move(path), nextVariable(type->columns)});
  }
}

/// Where the element starts in the array of its kind of distances, and that array's length: they go by semantic index.
std::pair<uint32_t, uint32_t> StageVariables::distanceSlots(const Port& port, const Element& element) const {
  std::map<uint32_t, uint32_t> counts;
  // In a program, the stage that writes them decides.
  const link::Boundary* boundary = boundaryOf(port, element);
  for (const Port& other : boundary ? llvm::ArrayRef(boundary->ports) : ports_)
    for (const Element& each : other.elements)
      if (each.systemValue == element.systemValue && isOutput(other.point) == (boundary || isOutput(port.point)))
        counts[each.semantic.index] = std::max<uint32_t>(counts[each.semantic.index], leafCount(each.type));
  uint32_t first = 0, total = 0;
  for (const auto& [index, count] : counts) {
    if (index == element.semantic.index) first = total;
    total += count;
  }
  return {first, total};
}

void StageVariables::wireSystemValue(const Port& port, const Element& element, std::vector<Wire>& wires) {
  const link::SystemValueInfo& info = *element.systemValue;
  Module& module = context_.module;
  if (info.value == SystemValue::CullPrimitive && !isOutput(port.point)) {
    // No pixel comes from a culled primitive.
    Variable* never = module.addVariable("culled", element.type, Storage::Static, element.range);
    never->initialiser = Builder(module, element.range).zero(element.type);
    wires.push_back({element.path, never});
  } else if (info.components != 0) {
    std::vector<uint32_t> path = element.path;
    for (const Type* type = element.type; type->isArray(); type = type->element) path.push_back(0);
    wires.push_back(
        {std::move(path), variableFor({port, element, scalarOrVectorType(info.scalar, info.components), 0})});
  } else {
    auto [next, length] = std::pair(element.semantic.index, info.value == SystemValue::TessFactor ? 4U : 2U);
    if (info.value == SystemValue::ClipDistance || info.value == SystemValue::CullDistance)
      std::tie(next, length) = distanceSlots(port, element);
    if (length == 0) return;
    Variable* array = variableFor({port, element, module.arrayType(floatType(), length), 0});
    wireScalars(element.type, {element.path, array}, next, wires);
  }
}

void StageVariables::wireScalars(const Type* type, Wire wire, uint32_t& next, std::vector<Wire>& wires) {
  if (type->isScalar()) {
    wire.element = next++;
    wires.push_back(std::move(wire));
    return;
  }
  wire.path.push_back(0);
  for (; wire.path.back() < partCount(type); ++wire.path.back()) wireScalars(partType(type), wire, next, wires);
}

const link::Boundary* StageVariables::boundaryOf(const Port& port, const Element& element) const {
  if (!entry_.links) return nullptr;
  if (isOutput(port.point)) return link::goesToLaterStage(port, element) ? entry_.links->outputs : nullptr;
  const link::Boundary* inputs = entry_.links->inputs;
  return inputs && link::comesFromEarlierStage(port, element, inputs->writer.stage) ? inputs : nullptr;
}

const link::Channel* StageVariables::channelOf(const Piece& piece) const {
  const bool output = isOutput(piece.port.point);
  const link::Boundary* boundary = boundaryOf(piece.port, piece.element);
  if (!boundary && !output && !piece.element.systemValue) boundary = earlier_;
  if (!boundary) return nullptr;
  const link::Semantic semantic{piece.element.semantic.name, piece.element.semantic.index + piece.row};
  const link::Channel* channel =
      (output ? boundary->written : boundary->read).lookup(link::Channel::keyOf(piece.port, semantic));
  return channel && channel->passes ? channel : nullptr;
}

/// Equal for the pieces that share a variable.
std::string StageVariables::keyOf(const Piece& piece, const Varying& varying) const {
  const bool output = isOutput(piece.port.point);
  const SystemValue value = varying.systemValue;
  std::string key = systemKey(value, output);
  if (isOneOf(value, SystemValue::None, SystemValue::Target, SystemValue::Barycentrics) ||
      (options_.direct3DSignature && (output || piece.port.count != 0 || varying.semanticIndex != 0)))
    key += ":" + std::to_string(static_cast<unsigned>(varying.rate) * 8 + piece.port.stream) + ":" +
           link::Semantic{varying.semantic, varying.semanticIndex}.key();
  if (options_.direct3DSignature &&
      isOneOf(value, SystemValue::DispatchThreadId, SystemValue::GroupId, SystemValue::GroupThreadId))
    key += describe(piece.type);
  return key;
}

Variable* StageVariables::variableFor(const Piece& piece) {
  const Port& port = piece.port;
  const Element& element = piece.element;
  const SystemValue value = systemValueOf(element);
  const bool isLocated = value == SystemValue::None || value == SystemValue::Target;
  const bool isLinked = boundaryOf(port, element) != nullptr;
  const link::Channel* channel = channelOf(piece);
  if (isLinked && !channel && !link::hasDefault(port, element)) return nullptr;

  Varying varying{element.semantic.name, element.semantic.index + piece.row, value, element.interpolation,
                  rateOf(port, value)};
  varying.blendIndex = element.annotations->index.value_or(0);
  varying.stream = port.stream;
  varying.rowMajor = element.rowMajor;
  // Under DXC's convention a function's own semantics may overlap, and each still has its own variable.
  Variable*& variable = byKey_[keyOf(piece, varying)];
  if (variable && (!isLocated || isLinked || port.function != entry_.function)) return variable;

  const Type* type = piece.type;
  if (channel && (isLocated || options_.direct3DSignature)) {
    if (isLocated || (type->isNumeric() && channel->type->isNumeric())) type = channel->type;
    if (isLinked) varying.interpolation = channel->interpolation;
    if (channel->rate() == Rate::PerPrimitive) varying.rate = Rate::PerPrimitive;
  }
  const ScalarKind scalar = type->withoutArrays()->scalar;
  if (port.point == SignaturePoint::PixelIn && !options_.direct3DSignature && scalar != ScalarKind::Bool &&
      (!isFloat(scalar) || scalar == ScalarKind::Double))
    varying.interpolation = {.flat = true};
  std::string name = element.name.empty() || (!isLocated && !options_.direct3DSignature)
                         ? nameFromSemantic(element.systemValue ? element.systemValue->name : element.semantic.name)
                         : element.name.str();
  if (isLocated && element.rows() > 1 && piece.type != element.type) name += std::to_string(piece.row);
  variable = add(name, port.count == 0 ? type : context_.module.arrayType(type, port.count), isOutput(port.point),
                 element.range, varying);
  variable->annotations = element.annotations;
  variable->minPrecision = element.minPrecision && (isLocated || options_.direct3DSignature) && !isLinked;
  if (isLinked && channel) byChannel_[channel] = variable;
  if (isLocated && !options_.direct3DSignature && !link::isInlineBuiltIn(element))
    locate(piece, isLinked ? channel : nullptr, *variable);
  return variable;
}

void StageVariables::locate(const Piece& piece, const link::Channel* channel, Variable& variable) {
  const Element& element = piece.element;
  if (channel) {
    variable.varying->location = channel->location;
    // A target that links by name uses the location in a name if the declaration has one, so both sides must or
    // neither.
    if (element.annotations->location.has_value() != channel->given.has_value()) {
      Annotations* annotations = context_.module.arena.make<Annotations>(*element.annotations);
      annotations->location = channel->given;
      variable.annotations = annotations;
    }
    return nameLink(variable, channel->semantic, channel->given.has_value());
  }
  const std::optional<uint32_t> given = link::givenLocation(element);
  const bool output = variable.storage == Storage::Output;
  (output ? outputs_ : inputs_)
      .push_back({&variable, piece.port.count == 0 ? variable.type : variable.type->element,
                  piece.row == 0 ? given : std::nullopt, piece.row != 0 || element.followsLocation,
                  element.annotations->semantic.empty() ? element.semantic.name : element.annotations->semantic});
  if (entry_.stage != (output ? Stage::Pixel : Stage::Vertex))
    nameLink(variable, {variable.varying->semantic, variable.varying->semanticIndex},
             given || element.followsLocation || !context_.options.stageInterface.varyings.empty());
}

/// In a program the name starts with the initial of the stage that reads it, since a stage may pass a semantic on.
void StageVariables::nameLink(Variable& variable, const link::Semantic& semantic, bool isGiven) {
  if (options_.linkNames == LinkNames::None || (options_.linkNames == LinkNames::Unlocated && isGiven)) return;
  Stage reader = Stage::Pixel;
  if (link::isInProgram(entry_))
    reader = variable.storage == Storage::Input ? entry_.stage : entry_.links->next.value_or(Stage::Pixel);
  std::string name = reader == Stage::Pixel ? "v" : profilePrefix(reader).take_front().str();
  if (variable.varying->rate == Rate::PerPatch) name += "_patch";
  if (variable.varying->stream != 0) name += std::to_string(variable.varying->stream);
  for (const llvm::StringRef word : llvm::split(semantic.name, '_'))
    if (!word.empty()) name += "_" + word.upper();
  variable.varying->linkName = context_.module.arena.save(name + std::to_string(semantic.index));
}

/// Direct3D links by place in the signature, so the reader lists all that the writer does, in the same order, and
/// then what the rasteriser makes. Only a mesh shader's primitives are found by name.
void StageVariables::listAllInputs(const link::Boundary& boundary) {
  std::vector<Variable*> listed;
  const uint32_t vertices = std::max(entry_.inputControlPoints,
                                     entry_.stage == Stage::Geometry ? link::verticesOf(entry_.inputPrimitive) : 0);
  for (const link::Channel& channel : boundary.channels) {
    Variable* variable = byChannel_.lookup(&channel);
    // A hull shader without an input patch must have no input signature.
    const bool hasPlace = channel.rate() == Rate::PerPatch ||
                          (channel.rate() == Rate::Invocation && (vertices != 0 || entry_.stage == Stage::Pixel));
    if (!variable && channel.passes && channel.port->stream == 0 && hasPlace) {
      const Rate rate = channel.rate() == Rate::Invocation && vertices != 0 ? Rate::PerVertex : channel.rate();
      const Type* type = importType(context_.module, channel.type);
      variable =
          add(nameFromSemantic(channel.semantic.name),
              rate == Rate::PerVertex ? context_.module.arrayType(type, vertices) : type, false, entry_.function->range,
              {channel.semantic.name, channel.semantic.index, systemValueOf(*channel.element), channel.interpolation,
               rate});
    }
    if (variable) listed.push_back(variable);
  }
  const llvm::DenseSet<const Variable*> moved(listed.begin(), listed.end());
  std::erase_if(entry_.interface, [&](const Variable* variable) { return moved.contains(variable); });
  entry_.interface.insert(entry_.interface.begin(), listed.begin(), listed.end());
}

Variable* StageVariables::add(const llvm::Twine& name, const Type* type, bool output, SourceRange range,
                              Varying varying) {
  Module& module = context_.module;
  Variable* variable = module.addVariable(module.arena.save((output ? "out_" : "in_") + name), type,
                                          output ? Storage::Output : Storage::Input, range);
  variable->generated = true;
  variable->varying = module.arena.make<Varying>(varying);
  entry_.interface.push_back(variable);
  return variable;
}

Variable* StageVariables::systemInput(SystemValue value) {
  Variable*& variable = byKey_[systemKey(value, false)];
  const char* semantic = link::infoOf(value).name;
  if (!variable)
    variable = add(nameFromSemantic(semantic), uintType(), false, entry_.function->range, {semantic, 0, value});
  return variable;
}

Variable* StageVariables::primitiveIndices(const Variable& parameter) {
  const Type* type = context_.module.arrayType(
      scalarOrVectorType(ScalarKind::UInt, link::verticesOf(entry_.outputPrimitive)), entry_.maxPrimitives);
  return add(parameter.name, type, true, parameter.range,
             {"", 0, SystemValue::PrimitiveIndices, {}, Rate::PerPrimitive});
}

void StageVariables::addPointSize() {
  add("pointSize", floatType(), true, entry_.function->range,
      {link::infoOf(SystemValue::PointSize).name, 0, SystemValue::PointSize});
}

void StageVariables::assignLocations() {
  if (options_.direct3DSignature && entry_.links && entry_.links->inputs) listAllInputs(*entry_.links->inputs);
  link::assignLocations(inputs_, entry_.stage, context_.options, context_.diagnostics);
  link::assignLocations(outputs_, entry_.stage, context_.options, context_.diagnostics);
}

}  // namespace hlsl2x::lower
