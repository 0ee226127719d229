#include "ir/type.h"

#include <array>
#include <utility>

#include <llvm/Support/MathExtras.h>

#include "support/internal_error.h"
#include "support/platform/stack.h"

namespace hlsl2x::ir {
namespace {

struct KindInfo {
  llvm::StringLiteral name;
  ScalarKind machine;
  uint8_t bits;
};

using enum ScalarKind;
constexpr KindInfo kKinds[kScalarKindCount] = {
    {"bool", Bool, 32},       {"int16_t", Int16, 16},       {"uint16_t", UInt16, 16},
    {"int", Int, 32},         {"uint", UInt, 32},           {"int64_t", Int64, 64},
    {"uint64_t", UInt64, 64}, {"half", Half, 16},           {"float", Float, 32},
    {"double", Double, 64},   {"min12int", Int, 32},        {"min16int", Int, 32},
    {"min16uint", UInt, 32},  {"min10float", Float, 32},    {"min16float", Float, 32},
    {"half", Float, 32},      {"int8_t4_packed", UInt, 32}, {"uint8_t4_packed", UInt, 32},
    {"literal int", Int, 64}, {"literal float", Float, 64},
};

const KindInfo& infoOf(ScalarKind kind) { return kKinds[static_cast<unsigned>(kind)]; }

struct NumericTypes {
  Type scalar;
  Type vectors[4];
  Type matrices[4][4];
};

constexpr std::array<NumericTypes, kScalarKindCount> kNumericTypes = [] {
  std::array<NumericTypes, kScalarKindCount> table{};
  for (unsigned index = 0; index < kScalarKindCount; ++index) {
    const auto kind = static_cast<ScalarKind>(index);
    table[index].scalar = {TypeKind::Scalar, kind};
    for (uint8_t columns = 1; columns <= 4; ++columns) {
      table[index].vectors[columns - 1] = {TypeKind::Vector, kind, 1, columns};
      for (uint8_t rows = 1; rows <= 4; ++rows)
        table[index].matrices[rows - 1][columns - 1] = {TypeKind::Matrix, kind, rows, columns};
    }
  }
  return table;
}();

/// There are too many to keep in the program, so those of one kind are made when a shader first has one.
template <unsigned kKind>
const Type* longVectorsOf() {
  static const std::vector<Type> types = [] {
    std::vector<Type> made;
    for (uint16_t size = kLongestShortVector + 1; size <= kLongestVector; ++size)
      made.push_back({TypeKind::Vector, static_cast<ScalarKind>(kKind), 1, size});
    return made;
  }();
  return types.data();
}

constexpr auto kLongVectors = []<unsigned... kKind>(std::integer_sequence<unsigned, kKind...>) {
  return std::array{longVectorsOf<kKind>...};
}(std::make_integer_sequence<unsigned, kScalarKindCount>());

constexpr Type kError{TypeKind::Error}, kVoid{TypeKind::Void}, kString{TypeKind::String};

std::string accessPrefix(Access access) {
  switch (access) {
    case Access::Read: return "";
    case Access::ReadWrite: return "RW";
    case Access::RasterizerOrdered: return "RasterizerOrdered";
    case Access::Append: return "Append";
    case Access::Consume: return "Consume";
    case Access::Feedback: return "Feedback";
  }
  return "";
}

std::string objectName(const Object& object) {
  static constexpr const char* kDimensions[] = {"Buffer",    "Texture1D",   "Texture2D",
                                                "Texture3D", "TextureCube", "SubpassInput"};
  switch (object.kind) {
    case ObjectKind::Texture:
      return (object.combined ? "vk::Sampled" : accessPrefix(object.access)) +
             kDimensions[static_cast<unsigned>(object.dimension)] + (object.multisampled ? "MS" : "") +
             (object.arrayed ? "Array" : "");
    case ObjectKind::Sampler: return "SamplerState";
    case ObjectKind::ComparisonSampler: return "SamplerComparisonState";
    case ObjectKind::ConstantBuffer: return "ConstantBuffer";
    case ObjectKind::TextureBuffer: return "TextureBuffer";
    case ObjectKind::StructuredBuffer: return accessPrefix(object.access) + "StructuredBuffer";
    case ObjectKind::ByteAddressBuffer: return accessPrefix(object.access) + "ByteAddressBuffer";
    case ObjectKind::AccelerationStructure: return "RaytracingAccelerationStructure";
    case ObjectKind::RayQuery:
      return "RayQuery<" + std::to_string(object.parameter) + (object.allowsMicromaps ? ", 1>" : ">");
    case ObjectKind::HitObject:
    case ObjectKind::HitObjectSlot: return "dx::HitObject";
    case ObjectKind::PointStream: return "PointStream";
    case ObjectKind::LineStream: return "LineStream";
    case ObjectKind::TriangleStream: return "TriangleStream";
    case ObjectKind::InputPatch: return "InputPatch";
    case ObjectKind::OutputPatch: return "OutputPatch";
    case ObjectKind::BufferPointer: return "vk::BufferPointer";
    case ObjectKind::SpirvType: return "vk::SpirvType";
  }
  return "";
}

}  // namespace

ScalarKind machineKind(ScalarKind kind) { return infoOf(kind).machine; }
bool isFloat(ScalarKind kind) { return isOneOf(machineKind(kind), Half, Float, Double); }
bool isInteger(ScalarKind kind) { return kind != Bool && !isFloat(kind); }
bool isSigned(ScalarKind kind) { return machineKind(kind) == Int || kind == Int16 || kind == Int64; }
bool isMinPrecision(ScalarKind kind) { return isOneOf(kind, Min12Int, Min16Int, Min16UInt, Min10Float, Min16Float); }
unsigned bitWidth(ScalarKind kind) { return infoOf(kind).bits; }
llvm::StringRef nameOf(ScalarKind kind) { return infoOf(kind).name; }

ScalarKind integerKind(unsigned bits, bool isSigned) {
  if (bits == 16) return isSigned ? Int16 : UInt16;
  if (bits == 64) return isSigned ? Int64 : UInt64;
  return isSigned ? Int : UInt;
}

unsigned Object::axes() const {
  switch (dimension) {
    case Dimension::Buffer:
    case Dimension::Texture1D: return 1;
    case Dimension::Texture2D:
    case Dimension::Subpass: return 2;
    case Dimension::Texture3D:
    case Dimension::Cube: return 3;
  }
  return 0;
}

const Type* errorType() { return &kError; }
const Type* voidType() { return &kVoid; }
const Type* stringType() { return &kString; }
const Type* scalarType(ScalarKind kind) { return &kNumericTypes[static_cast<unsigned>(kind)].scalar; }

const Type* vectorType(ScalarKind kind, unsigned size) {
  require(size - 1 < kLongestVector, "a vector has 1 to 1024 components");
  if (size > kLongestShortVector) return kLongVectors[static_cast<unsigned>(kind)]() + (size - kLongestShortVector - 1);
  return &kNumericTypes[static_cast<unsigned>(kind)].vectors[size - 1];
}

const Type* scalarOrVectorType(ScalarKind kind, unsigned size) {
  return size == 1 ? scalarType(kind) : vectorType(kind, size);
}

const Type* matrixType(ScalarKind kind, unsigned rows, unsigned columns) {
  require(rows - 1 < 4 && columns - 1 < 4, "a matrix has 1 to 4 rows and columns");
  return &kNumericTypes[static_cast<unsigned>(kind)].matrices[rows - 1][columns - 1];
}

const Type* withScalar(const Type* type, ScalarKind kind) {
  if (type->isMatrix()) return matrixType(kind, type->rows, type->columns);
  if (type->isVector()) return vectorType(kind, type->columns);
  return type->isError() ? type : scalarType(kind);
}

unsigned partCount(const Type* type) {
  if (type->isStruct()) return type->record->fields.size();
  if (type->isArray()) return type->length;
  return type->isMatrix() ? type->rows : type->columns;
}

const Type* partType(const Type* type, unsigned index) {
  if (type->isStruct()) return type->record->fields[index].type;
  if (type->isMatrix()) return scalarOrVectorType(type->scalar, type->columns);
  if (type->isVector()) return scalarType(type->scalar);
  if (type->is(ObjectKind::ByteAddressBuffer)) return uintType();
  return type->element != nullptr ? type->element : type;
}

uint64_t leafCount(const Type* type) { return LeafCounts().of(type); }

uint64_t LeafCounts::of(const Type* type) {
  if (type->isArray()) return llvm::SaturatingMultiply<uint64_t>(type->length, of(type->element));
  if (!type->isStruct()) return type->components();
  if (const auto known = counts_.find(type); known != counts_.end()) return known->second;
  uint64_t count = 0;
  for (const Field& field : type->record->fields) {
    if (field.bitFields.empty()) count = llvm::SaturatingAdd(count, of(field.type));
    for (const BitField& bits : field.bitFields) count += bits.name.empty() ? 0 : 1;
  }
  return counts_[type] = count;
}

bool contains(const Type* type, llvm::function_ref<bool(const Type*)> test) {
  if (test(type)) return true;
  if (type->isArray()) return contains(type->element, test);
  if (!type->isStruct()) return false;
  const Type* previous = nullptr;
  for (const Field& field : type->record->fields) {
    if (field.type != previous && contains(field.type, test)) return true;
    previous = field.type;
  }
  return false;
}

bool containsHandle(const Type* type) {
  return contains(type, [](const Type* part) { return part->isHandle(); });
}

bool containsLongVector(const Type* type) {
  return contains(type, [](const Type* part) { return part->isLongVector(); });
}

bool containsHitObject(const Type* type) {
  return contains(type, [](const Type* part) { return part->is(ObjectKind::HitObject); });
}

bool hasMinPrecision(const Type* type) {
  if (type->isArray() || type->isStream() || type->is(ObjectKind::InputPatch) || type->is(ObjectKind::OutputPatch))
    return hasMinPrecision(type->element);
  return type->isNumeric() && isMinPrecision(type->scalar);
}

bool isNativeMatrix(const Type* type) {
  return type->isMatrix() && isFloat(type->scalar) && type->rows > 1 && type->columns > 1;
}

ScalarKind texelKind(const Type* texture) {
  const Type* leaf = texture->element != nullptr ? texture->element : uintType();
  while (leaf->isArray() || (leaf->isStruct() && partCount(leaf) > 0)) leaf = partType(leaf);
  if (leaf->scalar == Int64 || leaf->scalar == UInt64) return leaf->scalar;
  // No format holds doubles: Direct3D keeps each in two uints.
  if (isFloat(leaf->scalar) && leaf->scalar != Double) return Float;
  return isSigned(leaf->scalar) ? Int : UInt;
}

std::string describe(const Type* type) {
  HLSL2X_ENSURE_STACK(describe(type));
  switch (type->kind) {
    case TypeKind::Error: return "<error>";
    case TypeKind::Void: return "void";
    case TypeKind::String: return "string";
    case TypeKind::Scalar: return nameOf(type->scalar).str();
    case TypeKind::Vector:
      if (type->isLongVector())
        return "vector<" + nameOf(type->scalar).str() + ", " + std::to_string(type->columns) + ">";
      return nameOf(type->scalar).str() + std::to_string(type->columns);
    case TypeKind::Matrix:
      return nameOf(type->scalar).str() + std::to_string(type->rows) + "x" + std::to_string(type->columns);
    case TypeKind::Struct: return type->record->name.empty() ? "(unnamed struct)" : type->record->name.str();
    case TypeKind::Enum: return type->enumName.str();
    case TypeKind::Array: {
      std::string text = describe(type->withoutArrays());
      for (; type->isArray(); type = type->element)
        text += "[" + (type->length != 0 ? std::to_string(type->length) : "") + "]";
      return text;
    }
    case TypeKind::Object: {
      const bool patch = type->is(ObjectKind::InputPatch) || type->is(ObjectKind::OutputPatch);
      if (type->element == nullptr) return objectName(type->object);
      return objectName(type->object) + "<" + describe(type->element) +
             (patch ? ", " + std::to_string(type->object.parameter) : "") + ">";
    }
  }
  return "";
}

}  // namespace hlsl2x::ir
