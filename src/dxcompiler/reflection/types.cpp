#include "dxcompiler/reflection/types.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "dxcompiler/read/program.h"
#include "target/dxil/resource.h"

namespace hlsl2x::dxcompiler {
namespace {

using dxil::ElementType;
using dxil::kRegisterBytes;

constexpr uint32_t kStructAnnotations = 0;
constexpr uint32_t kRowMajor = 1;

struct Scalar {
  VariableType type;
  const char* name;
  uint32_t size = 4;
};

Scalar scalarOf(ElementType type, bool hasMinPrecision) {
  switch (type) {
    case ElementType::I1: return {VariableType::Bool, "bool"};
    case ElementType::I16:
      return hasMinPrecision ? Scalar{VariableType::Min16Int, "min16int"} : Scalar{VariableType::Int16, "int16_t", 2};
    case ElementType::U16:
      return hasMinPrecision ? Scalar{VariableType::Min16UInt, "min16uint"}
                             : Scalar{VariableType::UInt16, "uint16_t", 2};
    case ElementType::I32: return {VariableType::Int, "int"};
    case ElementType::U32: return {VariableType::UInt, "uint"};
    case ElementType::I64: return {VariableType::Int64, "int64_t", 8};
    case ElementType::U64: return {VariableType::UInt64, "uint64_t", 8};
    case ElementType::F16:
    case ElementType::SNormF16:
    case ElementType::UNormF16:
      return hasMinPrecision ? Scalar{VariableType::Min16Float, "min16float"}
                             : Scalar{VariableType::Float16, "float16_t", 2};
    case ElementType::F32:
    case ElementType::SNormF32:
    case ElementType::UNormF32: return {VariableType::Float, "float"};
    case ElementType::F64:
    case ElementType::SNormF64:
    case ElementType::UNormF64: return {VariableType::Double, "double", 8};
    default: return {VariableType::Void, ""};
  }
}

/// The end of the module's string, so it keeps its NUL.
const char* sourceNameOf(const Type& type) {
  llvm::StringRef name = type.name;
  for (const llvm::StringRef prefix : {"dx.alignment.legacy.", "hostlayout.", "struct."}) name.consume_front(prefix);
  return name.data();
}

bool isResource(const Type& type) {
  llvm::StringRef name = sourceNameOf(type.withoutArrays());
  for (const llvm::StringRef prefix : {"class.", "RW", "RasterizerOrdered", "Append", "Consume"})
    name.consume_front(prefix);
  constexpr llvm::StringRef kNames[] = {"SamplerState",      "SamplerComparisonState",
                                        "ByteAddressBuffer", "Buffer",
                                        "StructuredBuffer",  "ConstantBuffer",
                                        "Texture1D",         "Texture1DArray",
                                        "Texture2D",         "Texture2DArray",
                                        "Texture2DMS",       "Texture2DMSArray",
                                        "Texture3D",         "TextureCube",
                                        "TextureCubeArray"};
  // A template has its arguments after its name, which tells Buffer<T> from a struct of the user's called Buffer.
  const auto [base, arguments] = name.split('<');
  return llvm::is_contained(kNames, base) &&
         (!arguments.empty() || base.starts_with("Sampler") || base.starts_with("Byte"));
}

/// Whether the type is `scalars` numbers in no more than `levels` of arrays or vectors, as a vector or matrix is
/// stored.
bool isStorageOf(const Type& type, uint64_t scalars, unsigned levels) {
  if (!type.isArray() && !type.isVector()) return scalars == 1;
  return levels > 0 && type.count != 0 && scalars % type.count == 0 &&
         isStorageOf(type.element(), scalars / type.count, levels - 1);
}

/// The registers that a number, vector or matrix takes, and the components in each.
std::pair<uint32_t, uint32_t> registerShape(const TypeDescription& type) {
  if (type.variableClass == VariableClass::ColumnMajorMatrix) return {type.columns, type.rows};
  return {type.rows, type.columns};
}

uint32_t atLeastOne(uint32_t count) { return std::max(count, uint32_t{1}); }

}  // namespace

ReflectedType& ReflectedType::missing() {
  static constinit ReflectedType type;
  return type;
}

Outcome ReflectedType::describe(TypeDescription* place) {
  return this == &missing() ? Outcome::Failed : give(description, place);
}

ID3D12ShaderReflectionType* ReflectedType::memberAt(uint32_t index) {
  return index < members.size() ? members[index].type : &missing();
}

/// Unlike the other searches, DXC's answers with a null.
ID3D12ShaderReflectionType* ReflectedType::memberNamed(const char* name) {
  for (const Member& member : members)
    if (name && std::strcmp(member.name, name) == 0) return member.type;
  return this == &missing() ? this : nullptr;
}

const char* ReflectedType::memberName(uint32_t index) {
  return index < members.size() ? members[index].name : this == &missing() ? "$Invalid" : nullptr;
}

Outcome ReflectedType::isEqual(ID3D12ShaderReflectionType* other) {
  TypeDescription theirs;
  if (this == &missing() || !other || !succeeded(other->describe(&theirs))) return Outcome::Failed;
  const auto key = [](const TypeDescription& type) {
    return std::tuple(type.variableClass, type.type, type.rows, type.columns, type.elements,
                      llvm::StringRef(type.name));
  };
  return key(description) == key(theirs) ? Outcome::Ok : Outcome::False;
}

TypeReflector::TypeReflector(const Module& module, Budget& budget)
    : hasMinPrecision_(!flagsOf(module.firstNamed("dx.entryPoints")).has(dxil::Flag::NativeLowPrecisionMode)),
      budget_(budget) {
  for (const Node list : module.named("dx.typeAnnotations")) {
    budget_.spend(list.size());
    if (list[0].number() != kStructAnnotations) continue;
    for (size_t i = 1; i < list.size(); i += 2) annotations_[&list[i].type()] = list[i + 1];
  }
}

Node TypeReflector::annotationOf(const Type& type) const {
  const auto found = annotations_.find(&type);
  return found == annotations_.end() || !type.isStruct() ? Node() : found->second;
}

ReflectedType& TypeReflector::reflect(const Type& type, Node annotation, Packing packing) {
  budget_.spend(1);
  ReflectedType& reflected = types_.emplace_back();
  TypeDescription& described = reflected.description;
  const auto setShape = [&](VariableClass variableClass, uint32_t rows, uint32_t columns) {
    std::tie(described.variableClass, described.rows, described.columns) = std::tuple(variableClass, rows, columns);
  };
  if (const Node matrix = annotation.tagged(kMatrixTag)) {
    const bool isRowMajor = matrix[2].number() == kRowMajor;
    setShape(isRowMajor ? VariableClass::RowMajorMatrix : VariableClass::ColumnMajorMatrix, matrix[0].number(),
             matrix[1].number());
  } else if (const uint32_t size = annotation.tagged(kVectorSizeTag).number()) {
    setShape(VariableClass::Vector, 1, size);
  }

  const bool hasShape = described.variableClass != VariableClass::Scalar;
  const auto [registers, components] = registerShape(described);
  const Type* inner = &type;
  for (; inner->isArray(); inner = &inner->element()) {
    if (hasShape && isStorageOf(*inner, uint64_t{registers} * components, registers == 1 ? 1 : 2)) break;
    described.elements = atLeastOne(described.elements) * static_cast<uint32_t>(inner->count);
  }
  if (!hasShape && inner->isStruct()) {
    describeStruct(reflected, *inner, packing);
    return reflected;
  }
  if (!hasShape && inner->isVector())
    setShape(VariableClass::Vector, 1, static_cast<uint32_t>(inner->count));
  else if (!hasShape)
    setShape(VariableClass::Scalar, 1, 1);
  describeNumbers(reflected, annotation);
  return reflected;
}

void TypeReflector::describeNumbers(ReflectedType& reflected, Node annotation) {
  TypeDescription& described = reflected.description;
  const Scalar scalar = scalarOf(static_cast<ElementType>(annotation.tagged(kScalarTag).number()), hasMinPrecision_);
  described.type = scalar.type;
  if (described.variableClass == VariableClass::Scalar) {
    described.name = scalar.type == VariableType::UInt ? "dword" : scalar.name;
  } else {
    const std::string rows =
        described.variableClass == VariableClass::Vector ? "" : std::to_string(described.rows) + "x";
    described.name = names_.emplace_back(scalar.name + rows + std::to_string(described.columns)).c_str();
  }
  const auto [registers, components] = registerShape(described);
  const uint32_t stride = scalar.size > 4 && components > 2 ? 2 * kRegisterBytes : kRegisterBytes;
  reflected.sizeInCBuffer = stride * (registers * atLeastOne(described.elements) - 1) + scalar.size * components;
}

void TypeReflector::describeStruct(ReflectedType& reflected, const Type& type, Packing packing) {
  TypeDescription& described = reflected.description;
  described.name = sourceNameOf(type);
  described.variableClass = isResource(type) ? VariableClass::Object : VariableClass::Struct;
  if (described.variableClass == VariableClass::Object) return;
  reflected.members = membersOf(type, packing);
  budget_.spend(reflected.members.size() / 16);
  described.rows = 1;
  described.members = static_cast<uint32_t>(reflected.members.size());
  // A struct's columns are all the numbers in it.
  for (const auto& [name, member] : reflected.members) {
    const TypeDescription& part = member->description;
    const bool isEmpty = part.columns == 0 && part.elements == 0;
    described.columns += isEmpty ? 0 : atLeastOne(part.columns) * atLeastOne(part.rows) * atLeastOne(part.elements);
    reflected.sizeInCBuffer = part.offset + member->sizeInCBuffer;
  }
  const auto stride = static_cast<uint32_t>(llvm::alignTo(uint64_t{reflected.sizeInCBuffer}, kRegisterBytes));
  reflected.sizeInCBuffer += (atLeastOne(described.elements) - 1) * stride;
}

const TypeReflector::Members& TypeReflector::membersOf(const Type& type, Packing packing) {
  const auto [known, isNew] = members_.try_emplace({&type, packing});
  Members& members = known->second;
  const Node annotation = annotationOf(type);
  if (!isNew || annotation[0].number() == 0) return members;
  for (const auto& [index, field] : llvm::enumerate(type.parts)) {
    if (isResource(*field)) continue;
    const Node details = annotation[index + 1];
    ReflectedType& member = reflect(*field, details, packing);
    member.description.offset = packing == Packing::CBuffer ? details.tagged(kOffsetTag).number() : type.offsets[index];
    if (const Node fields = details.tagged(kBitFieldsTag)) addBitFields(member, fields);
    members.push_back({details.tagged(kNameTag).text(), &member});
  }
  return members;
}

/// They are members of the integer that stores them, with their widths as columns and their offsets in bits.
void TypeReflector::addBitFields(ReflectedType& storage, Node fields) {
  budget_.spend(fields.size());
  Members& members = bitFields_.emplace_back();
  uint32_t offset = 0;
  for (size_t i = 0; i < fields.size(); ++i) {
    ReflectedType& field = types_.emplace_back(storage);
    field.description.variableClass = VariableClass::BitField;
    field.description.columns = fields[i].tagged(kBitWidthTag).number();
    field.description.offset = std::exchange(offset, offset + field.description.columns);
    members.push_back({fields[i].tagged(kNameTag).text(), &field});
  }
  storage.members = members;
  storage.description.members = static_cast<uint32_t>(members.size());
}

}  // namespace hlsl2x::dxcompiler
