// What the JSON, the table and the C++ header of a Reflection share.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "hlsl2x/reflection.h"

namespace hlsl2x::reflect {

// The words for each enumeration, in its order.
constexpr auto wordsFor(Target) {
  return std::to_array<std::string_view>({"vulkan-glsl", "glsl", "essl", "msl", "spirv", "dxil", "llvm", "wgsl"});
}
constexpr auto wordsFor(Stage) {
  return std::to_array<std::string_view>({"vertex", "hull", "domain", "geometry", "pixel", "compute", "amplification",
                                          "mesh", "raygeneration", "intersection", "anyhit", "closesthit", "miss",
                                          "callable", "node", "library"});
}
constexpr auto wordsFor(ComponentType) {
  return std::to_array<std::string_view>(
      {"bool", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64"});
}
constexpr auto wordsFor(ReflectedType::Shape) {
  return std::to_array<std::string_view>({"scalar", "vector", "matrix", "struct"});
}
constexpr auto wordsFor(ResourceKind) {
  return std::to_array<std::string_view>(
      {"constant-buffer", "texture-buffer", "push-constants", "shader-record", "structured-buffer",
       "byte-address-buffer", "typed-buffer", "texture", "sampler", "combined-texture-sampler", "subpass-input",
       "acceleration-structure", "buffer-sizes", "argument-buffer", "draw-parameters"});
}
constexpr auto wordsFor(TextureView) {
  return std::to_array<std::string_view>(
      {"buffer", "1d", "1d-array", "2d", "2d-array", "2d-ms", "2d-ms-array", "3d", "cube", "cube-array"});
}

template <typename Enumeration>
constexpr std::string_view wordFor(Enumeration value) {
  return wordsFor(value)[static_cast<size_t>(value)];
}

constexpr uint32_t sizeOf(ComponentType component) {
  using enum ComponentType;
  if (component == Int16 || component == UInt16 || component == Half) return 2;
  return component == Int64 || component == UInt64 || component == Double ? 8 : 4;
}

/// Whichever of its four layouts a bind group's entry has.
struct EntryLayout {
  std::string_view kind;  ///< The member that holds it.
  std::string_view type;  ///< Its `type`, `sampleType` or `access`.
  std::string_view viewDimension, format;
  bool multisampled = false;
  uint32_t minBindingSize = 0;
};

inline EntryLayout layoutOf(const ReflectedBindGroupEntry& entry) {
  if (const auto& buffer = entry.buffer)
    return {.kind = "buffer", .type = buffer->type, .minBindingSize = buffer->minBindingSize};
  if (const auto& sampler = entry.sampler) return {"sampler", sampler->type};
  if (const auto& texture = entry.texture)
    return {"texture", texture->sampleType, texture->viewDimension, "", texture->multisampled};
  if (const auto& storage = entry.storageTexture)
    return {"storageTexture", storage->access, storage->viewDimension, storage->format};
  return {};
}

/// A scalar, vector or matrix as runs of adjacent components, `matrixStride` apart.
struct Lines {
  uint32_t count = 1;
  uint32_t length = 1;
};
inline Lines linesOf(const ReflectedType& type) {
  const bool byColumns = type.shape == ReflectedType::Shape::Matrix && !type.rowMajor;
  return byColumns ? Lines{type.columns, type.rows} : Lines{type.rows, type.columns};
}

}  // namespace hlsl2x::reflect
