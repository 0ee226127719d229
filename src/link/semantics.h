// What semantics mean: Direct3D's table of system values.
#pragma once

#include <string>

#include "ir/tree.h"

namespace hlsl2x::link {

/// A place in the pipeline where values enter or leave a shader.
enum class SignaturePoint : uint8_t {
  VertexIn,
  VertexOut,
  HullIn,
  HullPointIn,
  HullPointOut,
  PatchIn,
  PatchOut,
  DomainIn,
  DomainPointIn,
  DomainOut,
  GeometryIn,
  GeometryVertexIn,
  GeometryOut,
  PixelIn,
  PixelOut,
  ComputeIn,
  MeshIn,
  MeshVertexOut,
  MeshPrimitiveOut,
  AmplificationIn,
};
std::string describe(SignaturePoint point);
bool isOutput(SignaturePoint point);

struct PointSet {
  uint32_t bits = 0;

  constexpr PointSet(std::initializer_list<SignaturePoint> points = {}) {
    for (const SignaturePoint point : points) bits |= 1U << static_cast<unsigned>(point);
  }
  constexpr PointSet operator|(PointSet other) const {
    other.bits |= bits;
    return other;
  }
  constexpr bool has(SignaturePoint point) const { return (bits >> static_cast<unsigned>(point) & 1) != 0; }
};

struct SystemValueInfo {
  ir::SystemValue value;
  const char* name;  ///< The semantic, or the argument of vk::builtin.
  ir::ScalarKind scalar;
  uint8_t components;  ///< 0 where each scalar is an element of an array.
  PointSet points;     ///< Where it has its meaning.
  PointSet carried;    ///< Where only Direct3D gives it meaning; elsewhere it travels as a user semantic.
  PointSet arbitrary;  ///< Where the name is just a user semantic.
  uint8_t shaderModel = kShaderModel6_0;
};

llvm::ArrayRef<SystemValueInfo> systemValues();
/// By a semantic without its index, in any letter case; null for a user semantic.
const SystemValueInfo* findSystemValue(llvm::StringRef semantic);
const SystemValueInfo* findVulkanBuiltin(llvm::StringRef name);
const SystemValueInfo& infoOf(ir::SystemValue value);
/// Whether it names a system value that, except in Direct3D, is a user semantic between some stages.
bool isCarried(llvm::StringRef semantic);
bool takesUserSemantics(SignaturePoint point);
/// The system value that a Direct3D 9 semantic stands for here, or the semantic itself.
llvm::StringRef modernSemantic(llvm::StringRef semantic, SignaturePoint point);

struct Semantic {
  llvm::StringRef name;
  uint32_t index = 0;

  /// TEXCOORD3 is TEXCOORD and 3.
  static Semantic parse(llvm::StringRef text);
  /// In capitals and with its index, so that equal semantics have equal keys.
  std::string key() const { return name.upper() + std::to_string(index); }
};
std::string describe(const Semantic& semantic);

}  // namespace hlsl2x::link
