#include "lower/entry/wrap_variables.h"

#include <llvm/ADT/StringExtras.h>

#include "ir/builder.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using link::Element;
using link::Port;
using link::SignaturePoint;

// SPIR-V's numbers, as vk::ext_decorate gives them.
constexpr uint32_t kBuiltInDecoration = 11, kLocationDecoration = 30;

const SpirvDecoration* findDecoration(const Annotations& annotations, uint32_t wanted) {
  if (annotations.spirv)
    for (const SpirvDecoration& decoration : annotations.spirv->decorations)
      if (decoration.decoration == wanted && !decoration.literals.empty()) return &decoration;
  return nullptr;
}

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

/// A path without its steps into arrays.
std::vector<uint32_t> fieldsOnPath(const Type* type, llvm::ArrayRef<uint32_t> path) {
  std::vector<uint32_t> fields;
  for (const uint32_t index : path) {
    if (type->isStruct()) fields.push_back(index);
    type = partType(type, index);
  }
  return fields;
}

/// SV_DispatchThreadID as dispatchThreadID.
std::string nameFromSemantic(llvm::StringRef semantic) {
  semantic.consume_front_insensitive("SV_");
  std::string name = llvm::none_of(semantic, llvm::isLower) ? semantic.lower() : semantic.str();
  if (!name.empty()) name[0] = llvm::toLower(name[0]);
  return name;
}

}  // namespace

StageVariables::StageVariables(Context& context, const WrapOptions& options, EntryPoint& entry,
                               llvm::ArrayRef<Port> ports)
    : context_(context), options_(options), entry_(entry), ports_(ports) {}

std::vector<Wire> StageVariables::wire(const Port& port) {
  if (options_.direct3DSignature) return wireAsDeclared(port);
  std::vector<Wire> wires;
  for (const Element& element : port.elements) {
    Piece piece{port, element, element.type, 0};
    const SystemValue value = systemValueOf(element);
    if (value == SystemValue::None && staysWhole(element.type))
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
    const size_t known = entry_.interface.size();
    Variable* variable = variableFor({port, element, element.type, 0});
    wires.push_back({element.path, variable});
    const Variable* first = firstOfField.try_emplace(fieldsOnPath(port.type, element.path), variable).first->second;
    if (first != variable && entry_.interface.size() > known) variable->varying->continues = first;
  }
  return wires;
}

bool StageVariables::staysWhole(const Type* type) const {
  const Type* leaf = type->withoutArrays();
  if (context_.options.convention != Convention::Dxc || options_.onlyVectors || leaf->scalar == ScalarKind::Bool)
    return false;
  return !leaf->isMatrix() || isNativeMatrix(leaf);
}

/// In Direct3D each row of a signature holds a column of a column-major matrix. DXC's SPIR-V ignores the orientation.
void StageVariables::wireRows(Piece& piece, std::vector<uint32_t> path, std::vector<Wire>& wires) {
  const Type* type = piece.type;
  const ScalarKind scalar = type->scalar == ScalarKind::Bool ? ScalarKind::UInt : type->scalar;
  const auto nextVariable = [&](unsigned components) {
    return variableFor({piece.port, piece.element, scalarOrVectorType(scalar, components), piece.row++});
  };
  const bool byColumns = context_.options.convention == Convention::Dxc ? type->columns == 1 : !piece.element.rowMajor;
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
  for (const Port& other : ports_)
    for (const Element& each : other.elements)
      if (each.systemValue == element.systemValue && isOutput(other.point) == isOutput(port.point))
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

Variable* StageVariables::variableFor(const Piece& piece) {
  const auto& [port, element, type, row] = piece;
  const bool output = isOutput(port.point);
  const SystemValue value = systemValueOf(element);
  Varying varying{element.semantic.name, element.semantic.index + row, value, element.interpolation,
                  rateOf(port, value)};
  varying.blendIndex = element.annotations->index.value_or(0);
  varying.stream = port.stream;
  varying.rowMajor = element.rowMajor;

  const bool isLocated = value == SystemValue::None || value == SystemValue::Target;
  std::string key = systemKey(value, output);
  if (isLocated || value == SystemValue::Barycentrics || (options_.direct3DSignature && (output || port.count != 0)) ||
      (options_.direct3DSignature && varying.semanticIndex != 0))
    key += ":" + std::to_string(static_cast<unsigned>(varying.rate) * 8 + port.stream) + ":" +
           link::Semantic{varying.semantic, varying.semanticIndex}.key();
  if (options_.direct3DSignature &&
      isOneOf(value, SystemValue::DispatchThreadId, SystemValue::GroupId, SystemValue::GroupThreadId))
    key += describe(type);
  // Under DXC's convention a function's own semantics may overlap, and each still has its own variable.
  Variable*& variable = byKey_[key];
  if (variable && (!isLocated || port.function != entry_.function)) return variable;

  const Type* leaf = type->withoutArrays();
  if (port.point == SignaturePoint::PixelIn && !options_.direct3DSignature && leaf->scalar != ScalarKind::Bool &&
      (!isFloat(leaf->scalar) || leaf->scalar == ScalarKind::Double))
    varying.interpolation = {.flat = true};
  std::string name = element.name.empty() || (!isLocated && !options_.direct3DSignature)
                         ? nameFromSemantic(element.systemValue ? element.systemValue->name : element.semantic.name)
                         : element.name.str();
  if (isLocated && !options_.direct3DSignature && element.rows() > 1 && type != element.type)
    name += std::to_string(row);
  variable =
      add(name, port.count == 0 ? type : context_.module.arrayType(type, port.count), output, element.range, varying);
  variable->annotations = element.annotations;
  variable->minPrecision = element.minPrecision && (isLocated || options_.direct3DSignature);
  if (isLocated && !findDecoration(*element.annotations, kBuiltInDecoration)) {
    const SpirvDecoration* decorated = findDecoration(*element.annotations, kLocationDecoration);
    const std::optional<uint32_t> given = decorated ? decorated->literals[0] : element.location;
    const llvm::StringRef written =
        element.annotations->semantic.empty() ? element.semantic.name : element.annotations->semantic;
    (output ? outputs_ : inputs_)
        .push_back({variable, type, row == 0 ? given : std::nullopt, row != 0 || element.followsLocation, written});
  }
  return variable;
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

void StageVariables::assignLocations() {
  if (options_.direct3DSignature) return;
  link::assignLocations(inputs_, entry_.stage, options_.linksByName, context_.options, context_.diagnostics);
  link::assignLocations(outputs_, entry_.stage, options_.linksByName, context_.options, context_.diagnostics);
}

}  // namespace hlsl2x::lower
