#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringRef.h>

#include "ir/annotations.h"
#include "support/one_of.h"
#include "support/source_location.h"

namespace hlsl2x::ir {

enum class ScalarKind : uint8_t {
  Bool,
  Int16,
  UInt16,
  Int,
  UInt,
  Int64,
  UInt64,
  Half,
  Float,
  Double,
  // The rest exist for sema's sake. extractEntry replaces each by its `machineKind`.
  Min12Int,
  Min16Int,
  Min16UInt,
  Min10Float,
  Min16Float,
  WideHalf,  ///< `half` without 16-bit types: a float that overloads apart.
  PackedInt8,
  PackedUInt8,
  LiteralInt,
  LiteralFloat,
};
inline constexpr unsigned kScalarKindCount = static_cast<unsigned>(ScalarKind::LiteralFloat) + 1;

ScalarKind machineKind(ScalarKind kind);
bool isFloat(ScalarKind kind);
bool isInteger(ScalarKind kind);  ///< Not bool.
bool isSigned(ScalarKind kind);   ///< A signed integer.
bool isMinPrecision(ScalarKind kind);
/// The width in a buffer, where bool and min precision take 32. Literals are computed in 64.
unsigned bitWidth(ScalarKind kind);
ScalarKind integerKind(unsigned bits, bool isSigned);
llvm::StringRef nameOf(ScalarKind kind);

enum class TypeKind : uint8_t { Error, Void, Scalar, Vector, Matrix, Array, Struct, Enum, Object, String };

enum class ObjectKind : uint8_t {
  Texture,  ///< Also Buffer<T>, SubpassInput, feedback textures and vk::SampledTexture: see Object.
  Sampler,
  ComparisonSampler,
  ConstantBuffer,  ///< Also a cbuffer, $Globals, a push constant block and a shader record.
  TextureBuffer,   ///< Also a tbuffer.
  StructuredBuffer,
  ByteAddressBuffer,
  AccelerationStructure,
  RayQuery,
  HitObject,      ///< dx::HitObject: a value, of which each copy is independent.
  HitObjectSlot,  ///< A handle to where a hit object is kept, on targets that cannot copy one. See placeHitObjects.
  PointStream,
  LineStream,
  TriangleStream,
  InputPatch,
  OutputPatch,    ///< Indexed like arrays, which extractEntry makes them.
  BufferPointer,  ///< vk::BufferPointer: a plain 64-bit value.
  SpirvType,      ///< vk::SpirvType and vk::SpirvOpaqueType: a plain value.
};

enum class Dimension : uint8_t { Buffer, Texture1D, Texture2D, Texture3D, Cube, Subpass };
enum class Access : uint8_t { Read, ReadWrite, RasterizerOrdered, Append, Consume, Feedback };
enum class Normalisation : uint8_t { None, Unorm, Snorm };

/// What tells one object type from another, besides its element.
struct Object {
  ObjectKind kind = ObjectKind::Texture;
  Dimension dimension = Dimension::Texture2D;
  Access access = Access::Read;
  Normalisation normalisation = Normalisation::None;
  bool arrayed = false;
  bool multisampled = false;
  bool combined = false;         ///< Holds its own sampler.
  bool depth = false;            ///< Is compared against. Set by the passes of targets that must declare it.
  bool rowMajor = false;         ///< For an element that is a matrix, or an array of them.
  bool allowsMicromaps = false;  ///< A RayQuery with RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS.
  /// A patch's size, a texture's sample count, a RayQuery's flags, a pointer's alignment or a feedback kind.
  uint32_t parameter = 0;
  const SpirvTypeDefinition* spirv = nullptr;

  bool operator==(const Object&) const = default;
  bool writable() const { return access != Access::Read; }
  /// Components of a position in the texture, without the array layer. A cube has three.
  unsigned axes() const;
  unsigned coordinates() const { return axes() + (arrayed ? 1 : 0); }
};

struct Type;

struct BitField {
  llvm::StringRef name;  ///< Empty for padding.
  const Type* type = nullptr;
  uint8_t offset = 0;
  uint8_t width = 0;
};

struct Field {
  llvm::StringRef name;
  const Type* type = nullptr;
  SourceRange range;
  const Annotations* annotations = &kNoAnnotations;
  bool rowMajor = false;  ///< In HLSL's terms, after -Zpr and #pragma pack_matrix. Matters in buffers and signatures.
  bool isBase = false;    ///< The base class, which is the first field.
  bool minPrecision = false;  ///< Was of a min-precision type. Set by extractEntry.
  bool packed = false;        ///< Its vectors have the size and alignment of their scalars. Set by lowerBufferLayout.
  std::optional<uint32_t> offset;   ///< In bytes: from packoffset, register(c#), vk::offset or lowerBufferLayout.
  std::vector<BitField> bitFields;  ///< If any, this integer field is the unit that holds them.
  const struct Expr* defaultValue = nullptr;  ///< A cbuffer member's initialiser, for reflection only.
};

/// A type, or a value and its type.
struct TemplateArgument {
  const Type* type = nullptr;
  std::optional<int64_t> value;
};

struct Struct {
  llvm::StringRef name;  ///< As messages show it, such as `ns::Pair<int>`, until assignNames.
  SourceRange range;
  std::vector<Field> fields;
  const Annotations* annotations = &kNoAnnotations;
  const Type* type = nullptr;
  bool isClass = false;  ///< Declared with `class`, which shows in the names that Direct3D links by.
  llvm::ArrayRef<TemplateArgument> templateArguments;  ///< Only in sema's module.
};

/// The most components of a matrix's row, a swizzle and, before shader model 6.9, a vector.
inline constexpr unsigned kLongestShortVector = 4;
inline constexpr unsigned kLongestVector = 1024;

/// Interned: equal types are one pointer. Scalars, vectors and matrices are shared by all modules.
/// Qualifiers are not here: sema keeps them beside the type, and the tree on variables and fields.
struct Type {
  TypeKind kind = TypeKind::Error;
  ScalarKind scalar = ScalarKind::Bool;  ///< Of a scalar, vector, matrix or enum.
  uint8_t rows = 1;                      ///< Of a matrix.
  uint16_t columns = 1;                  ///< Of a matrix; a vector's size.
  uint32_t length = 0;                   ///< Of an array; 0 is unbounded.
  const Type* element = nullptr;         ///< Of an array, or an object's template argument.
  Struct* record = nullptr;
  llvm::StringRef enumName;
  Object object;

  bool isError() const { return kind == TypeKind::Error; }
  bool isVoid() const { return kind == TypeKind::Void; }
  bool isScalar() const { return kind == TypeKind::Scalar; }
  bool isVector() const { return kind == TypeKind::Vector; }
  /// It has no swizzles, and lowerLongVectors makes it an array.
  bool isLongVector() const { return columns > kLongestShortVector; }
  bool isMatrix() const { return kind == TypeKind::Matrix; }
  bool isArray() const { return kind == TypeKind::Array; }
  bool isStruct() const { return kind == TypeKind::Struct; }
  bool isEnum() const { return kind == TypeKind::Enum; }
  bool isObject() const { return kind == TypeKind::Object; }
  bool is(ObjectKind wanted) const { return isObject() && object.kind == wanted; }
  bool isNumeric() const { return isScalar() || isVector() || isMatrix(); }  ///< Includes bool.
  unsigned components() const { return rows * columns; }

  /// Something that a descriptor binds: a texture, sampler, buffer or acceleration structure.
  bool isResource() const {
    return isObject() && isOneOf(object.kind, ObjectKind::Texture, ObjectKind::Sampler, ObjectKind::ComparisonSampler,
                                 ObjectKind::ConstantBuffer, ObjectKind::TextureBuffer, ObjectKind::StructuredBuffer,
                                 ObjectKind::ByteAddressBuffer, ObjectKind::AccelerationStructure);
  }
  /// An object that is passed around by identity: a resource, a ray query, a hit object's slot or a stream.
  bool isHandle() const { return isResource() || isRayState() || isStream(); }
  /// A handle to memory of the invocation's own, which each declaration brings.
  bool isRayState() const { return is(ObjectKind::RayQuery) || is(ObjectKind::HitObjectSlot); }
  bool isStream() const {
    return isObject() &&
           isOneOf(object.kind, ObjectKind::PointStream, ObjectKind::LineStream, ObjectKind::TriangleStream);
  }

  const Type* withoutArrays() const { return isArray() ? element->withoutArrays() : this; }
};

const Type* errorType();
const Type* voidType();
const Type* stringType();
const Type* scalarType(ScalarKind kind);
/// Sizes are 1 to kLongestVector. extractEntry makes a vector of one a scalar.
const Type* vectorType(ScalarKind kind, unsigned size);
const Type* scalarOrVectorType(ScalarKind kind, unsigned size);
const Type* matrixType(ScalarKind kind, unsigned rows, unsigned columns);
/// The same shape with other components.
const Type* withScalar(const Type* type, ScalarKind kind);
inline const Type* boolType() { return scalarType(ScalarKind::Bool); }
inline const Type* intType() { return scalarType(ScalarKind::Int); }
inline const Type* uintType() { return scalarType(ScalarKind::UInt); }
inline const Type* floatType() { return scalarType(ScalarKind::Float); }

/// The parts of an aggregate: a vector's components, a matrix's rows, an array's elements or a struct's fields.
unsigned partCount(const Type* type);
/// Also the result of indexing a patch, a structured buffer or a texture.
const Type* partType(const Type* type, unsigned index = 0);
/// How many scalars, bit-fields and objects a flat cast sees. Saturates.
uint64_t leafCount(const Type* type);

/// The same, remembering the counts of structs, for a walk that asks again at each level that they are nested in.
class LeafCounts {
 public:
  uint64_t of(const Type* type);

 private:
  llvm::SmallDenseMap<const Type*, uint64_t> counts_;
};

/// Whether the type, or anything in its arrays and structs, satisfies the test.
bool contains(const Type* type, llvm::function_ref<bool(const Type*)> test);
bool containsHandle(const Type* type);
bool containsLongVector(const Type* type);
bool containsHitObject(const Type* type);
/// Whether the type, or the element of its arrays, patch or stream, has min-precision components.
bool hasMinPrecision(const Type* type);
/// A matrix that GLSL, Metal and SPIR-V have too: of floats, with at least two rows and two columns.
bool isNativeMatrix(const Type* type);
/// The component kind in which a texture is read and written: Float, Int, UInt, Int64 or UInt64.
ScalarKind texelKind(const Type* texture);

/// The type as HLSL spells it.
std::string describe(const Type* type);

}  // namespace hlsl2x::ir
