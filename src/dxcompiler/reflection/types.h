// The types of buffers' contents, from the annotations of a module's structs.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "dxcompiler/read/module.h"
#include "dxcompiler/reflection/interfaces.h"

namespace hlsl2x::dxcompiler {

/// The tags in the annotation of a field.
enum FieldTag : uint8_t {
  kMatrixTag = 2,
  kOffsetTag = 3,
  kNameTag = 6,
  kScalarTag = 7,
  kUsedTag = 9,
  kBitFieldsTag = 11,
  kBitWidthTag = 12,
  kVectorSizeTag = 13,
};

class ReflectedType final : public ID3D12ShaderReflectionType {
 public:
  struct Member {
    const char* name;
    ReflectedType* type;
  };

  /// What stands for a type that is not there.
  static ReflectedType& missing();

  Outcome HLSL2X_COM_CALL describe(TypeDescription* place) override;
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL memberAt(uint32_t index) override;
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL memberNamed(const char* name) override;
  const char* HLSL2X_COM_CALL memberName(uint32_t index) override;
  Outcome HLSL2X_COM_CALL isEqual(ID3D12ShaderReflectionType* other) override;
  Outcome HLSL2X_COM_CALL isOfType(ID3D12ShaderReflectionType* other) override { return isEqual(other); }
  // DXIL records no classes or interfaces.
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL subType() override { return nullptr; }
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL baseClass() override { return nullptr; }
  uint32_t HLSL2X_COM_CALL interfaceCount() override { return 0; }
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL interfaceAt(uint32_t) override { return nullptr; }
  Outcome HLSL2X_COM_CALL implements(ID3D12ShaderReflectionType*) override { return Outcome::False; }

  TypeDescription description{};
  uint32_t sizeInCBuffer = 0;
  llvm::ArrayRef<Member> members;
};

enum class Packing : bool { Structured, CBuffer };

class TypeReflector {
 public:
  TypeReflector(const Module& module, Budget& budget);

  /// Nothing if the struct has none. It is the struct's size in a cbuffer, and then the annotation of each field.
  Node annotationOf(const Type& type) const;
  /// A new object each time. Its offset is zero.
  ReflectedType& reflect(const Type& type, Node annotation, Packing packing);
  /// For the contents of a buffer whose reflection was stripped.
  ReflectedType& unknown() { return types_.emplace_back(); }

 private:
  using Members = std::vector<ReflectedType::Member>;

  void describeNumbers(ReflectedType& reflected, Node annotation);
  void describeStruct(ReflectedType& reflected, const Type& type, Packing packing);
  const Members& membersOf(const Type& type, Packing packing);
  void addBitFields(ReflectedType& storage, Node fields);

  bool hasMinPrecision_;  ///< The 16-bit types are those such as min16float.
  Budget& budget_;
  std::map<const Type*, Node> annotations_;
  std::map<std::pair<const Type*, Packing>, Members> members_;
  std::deque<Members> bitFields_;
  std::deque<ReflectedType> types_;
  std::deque<std::string> names_;
};

}  // namespace hlsl2x::dxcompiler
