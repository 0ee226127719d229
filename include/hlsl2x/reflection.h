// What an application must know to bind and feed a compiled shader.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/api.h"
#include "hlsl2x/options.h"

namespace hlsl2x {

/// The `version` of the JSON. It changes when a key is removed or changes its meaning, not when one is added.
inline constexpr unsigned kReflectionVersion = 1;

/// As stored: a bool takes four bytes, and min-precision types count as their 32-bit kin.
enum class ComponentType : uint8_t { Bool, Int16, UInt16, Int, UInt, Int64, UInt64, Half, Float, Double };

struct ArrayExtent {
  uint32_t length = 0;
  uint32_t stride = 0;

  bool operator==(const ArrayExtent&) const = default;
};

/// A type with its layout in one buffer.
struct ReflectedType {
  enum class Shape : uint8_t { Scalar, Vector, Matrix, Struct };

  std::string name;  ///< As HLSL spells it, without arrays.
  Shape shape = Shape::Scalar;
  ComponentType component = ComponentType::Float;
  uint32_t rows = 1;
  uint32_t columns = 1;  ///< Also a vector's size.
  bool rowMajor = false;
  uint32_t matrixStride = 0;        ///< From row to row if `rowMajor`, and otherwise from column to column.
  uint32_t structIndex = 0;         ///< Into `Reflection::structs`.
  std::vector<ArrayExtent> arrays;  ///< Outermost first.
  uint32_t size = 0;                ///< In bytes, with the arrays.

  bool operator==(const ReflectedType&) const = default;
};

struct ReflectedBitField {
  std::string name;
  uint32_t firstBit = 0;
  uint32_t width = 0;
  bool isSigned = false;

  bool operator==(const ReflectedBitField&) const = default;
};

struct ReflectedMember {
  std::string name;
  uint32_t offset = 0;  ///< From the start of its struct.
  ReflectedType type;
  std::vector<ReflectedBitField> bitFields;  ///< If any, the member is the integer that holds them.
  std::vector<double> defaultValue;          ///< The initialiser's scalars, a matrix row by row; empty if none.

  bool operator==(const ReflectedMember&) const = default;
};

/// A struct that is in buffers of several kinds is listed once for each layout that it has.
struct ReflectedStruct {
  std::string name;
  uint32_t size = 0;
  std::vector<ReflectedMember> members;

  bool operator==(const ReflectedStruct&) const = default;
};

enum class ResourceKind : uint8_t {
  ConstantBuffer,
  TextureBuffer,
  PushConstants,
  ShaderRecord,
  StructuredBuffer,
  ByteAddressBuffer,
  TypedBuffer,
  Texture,
  Sampler,
  CombinedTextureSampler,
  SubpassInput,
  AccelerationStructure,
  BufferSizes,     ///< Metal: uints that the application fills; see `ReflectedResource::sizeIndex`.
  ArgumentBuffer,  ///< Metal.
  DrawParameters,  ///< WebGPU: two uints that the application fills with a draw's first vertex and first instance.
};

struct ReflectedRegister {
  char registerClass = 't';
  uint32_t number = 0;
  uint32_t space = 0;

  bool operator==(const ReflectedRegister&) const = default;
};

/// A Vulkan descriptor, a WebGPU group and binding, an OpenGL unit or block binding, or a Metal index.
struct ReflectedSlot {
  uint32_t set = 0;
  uint32_t binding = 0;

  bool operator==(const ReflectedSlot&) const = default;
};

/// The kind of view that the output declares, which is not always the source's: OpenGL ES has no 1D textures.
enum class TextureView : uint8_t {
  Buffer,
  Texture1D,
  Texture1DArray,
  Texture2D,
  Texture2DArray,
  Texture2DMultisampled,
  Texture2DMultisampledArray,
  Texture3D,
  Cube,
  CubeArray,
};

struct ReflectedResource {
  std::string name;        ///< In the source.
  std::string outputName;  ///< By which the API finds it in the output.
  std::string type;        ///< As HLSL spells it, without arrays.
  ResourceKind kind = ResourceKind::Texture;
  bool writable = false;
  bool used = false;
  bool heap = false;   ///< A view of ResourceDescriptorHeap or SamplerDescriptorHeap.
  uint32_t count = 1;  ///< The elements of an array of resources; 0 if it is unbounded.
  std::optional<ReflectedRegister> hlslRegister;
  std::optional<ReflectedSlot> slot;  ///< None on Direct3D, and for what the target does not bind by number.
  std::optional<ReflectedSlot> counterSlot;
  bool inArgumentBuffer = false;          ///< Metal: a slot's `binding` is an id in the argument buffer at index `set`.
  std::optional<uint32_t> samplerIndex;   ///< Metal: where the sampler of a combined texture goes.
  std::optional<uint32_t> sizeIndex;      ///< Which uint of the BufferSizes resource holds this buffer's size in bytes.
  std::string texture, sampler;           ///< The resources that an OpenGL pair stands for; the sampler may be empty.
  std::optional<ReflectedType> contents;  ///< A constant buffer's struct, or one element of a structured buffer.
  uint32_t stride = 0;                    ///< Of a structured buffer.
  uint32_t bufferSize = 0;  ///< The bytes to allocate and bind for a constant buffer or its kin, by the API's rules.
  std::optional<TextureView> view;  ///< Of a texture or a typed buffer.
  std::string format;               ///< The format that its view must have, in the API's words; empty if any will do.
  bool nearestSampler = false;      ///< OpenGL: the pair reads as zero unless the filters at its unit are nearest.

  bool operator==(const ReflectedResource&) const = default;
};

/// An input or output of a stage.
struct ReflectedVarying {
  std::string semantic;  ///< Without its index.
  uint32_t semanticIndex = 0;
  std::string outputName;
  std::string type;
  std::optional<uint32_t> location;  ///< None for a system value other than SV_Target, and if it links by name.

  bool operator==(const ReflectedVarying&) const = default;
};

/// As HLSL's attributes say it. What a domain shader cannot know by itself is empty or zero.
struct ReflectedTessellation {
  std::string domain;          ///< "tri", "quad" or "isoline".
  std::string partitioning;    ///< "integer", "pow2", "fractional_even" or "fractional_odd".
  std::string outputTopology;  ///< "point", "line", "triangle_cw" or "triangle_ccw".
  uint32_t inputControlPoints = 0, outputControlPoints = 0;
  double maxFactor = 0;

  bool operator==(const ReflectedTessellation&) const = default;
};

struct ReflectedEntryPoint {
  std::string name;
  std::string outputName;
  Stage stage = Stage::Compute;
  std::array<uint32_t, 3> threadGroupSize = {0, 0, 0};
  std::vector<ReflectedVarying> inputs, outputs;
  std::optional<ReflectedTessellation> tessellation;  ///< Of a hull or domain shader.

  bool operator==(const ReflectedEntryPoint&) const = default;
};

/// A vk::constant_id: a specialisation constant, or Metal's function constant.
struct ReflectedConstant {
  std::string name;
  uint32_t id = 0;
  ComponentType component = ComponentType::UInt;
  double defaultValue = 0;

  bool operator==(const ReflectedConstant&) const = default;
};

/// A feature that the device must have, or state that the application must set, in the API's own words.
struct ReflectedSetting {
  std::string name;
  std::string owner;  ///< The struct or class that has a member of this name, if any does.
  std::string value;  ///< Empty for a feature that is simply there or not.

  bool operator==(const ReflectedSetting&) const = default;
};

struct ReflectedLimit {
  std::string name;
  uint32_t least = 0;

  bool operator==(const ReflectedLimit&) const = default;
};

/// What the application must enable, check and set, besides binding the resources.
struct ReflectedRequirements {
  std::string api;      ///< "Vulkan", "OpenGL", "OpenGL ES", "Metal", "Direct3D 12" or "WebGPU".
  std::string version;  ///< Of the API, as "1.2"; empty for the last three, which have features for it.
  std::vector<std::string> extensions;
  std::vector<std::string> webGlExtensions;  ///< For ESSL 1.00 and 3.00: the same, as `getExtension` names them.
  std::vector<ReflectedSetting> features;
  std::vector<ReflectedLimit> limits;
  std::vector<ReflectedSetting> state;

  bool operator==(const ReflectedRequirements&) const = default;
};

/// WebGPU's GPUBindGroupLayoutEntry, with its members and its words. It has one of the four layouts.
struct ReflectedBindGroupEntry {
  struct Buffer {
    std::string type;  ///< "uniform", "storage" or "read-only-storage".
    uint32_t minBindingSize = 0;
    bool operator==(const Buffer&) const = default;
  };
  struct Sampler {
    std::string type;  ///< "filtering", "non-filtering" or "comparison".
    bool operator==(const Sampler&) const = default;
  };
  struct Texture {
    std::string sampleType, viewDimension;
    bool multisampled = false;
    bool operator==(const Texture&) const = default;
  };
  struct StorageTexture {
    std::string access, format, viewDimension;
    bool operator==(const StorageTexture&) const = default;
  };

  uint32_t binding = 0;
  uint32_t visibility = 0;  ///< GPUShaderStage flags: 1 for vertex, 2 for fragment and 4 for compute.
  std::optional<Buffer> buffer;
  std::optional<Sampler> sampler;
  std::optional<Texture> texture;
  std::optional<StorageTexture> storageTexture;
  std::string resource;  ///< The name of the ReflectedResource that is bound here.
  bool counter = false;  ///< What is bound is that buffer's counter, one uint.
  bool operator==(const ReflectedBindGroupEntry&) const = default;
};

/// WebGPU's GPUBindGroupLayoutDescriptor.
struct ReflectedBindGroupLayout {
  std::vector<ReflectedBindGroupEntry> entries;  ///< In the order of their bindings.
  bool operator==(const ReflectedBindGroupLayout&) const = default;
};

struct Reflection {
  Target target = Target::Spirv;
  std::vector<ReflectedEntryPoint> entryPoints;
  std::vector<ReflectedResource> resources;  ///< In declaration order, then those that the target adds.
  std::vector<ReflectedStruct> structs;      ///< Each after those that it holds.
  std::vector<ReflectedConstant> constants;
  ReflectedRequirements requirements;
  /// WebGPU: one for each group, from 0 to the last that is used. Each stage of a program has the whole program's.
  std::vector<ReflectedBindGroupLayout> bindGroupLayouts;

  /// The first resource of this name in the source, or null.
  HLSL2X_API const ReflectedResource* findResource(std::string_view name) const;
  bool operator==(const Reflection&) const = default;
};

HLSL2X_API std::string toJson(const Reflection& reflection);
/// Reads what `toJson` wrote. If it cannot, `error` says where and why.
HLSL2X_API std::optional<Reflection> reflectionFromJson(std::string_view json, std::string& error);

/// For a terminal: the entry points and resources, and each constant buffer as rows of 16 bytes with its padding.
HLSL2X_API std::string toTable(const Reflection& reflection, bool colour = false);

struct HeaderOptions {
  std::string namespaceName = "shader";  ///< Made an identifier if it is not one.
  std::optional<std::string_view> code;  ///< The compiled shader, to embed as `kCode`.
};

/// A C++17 header: structs with the buffers' bytes, static_asserts that prove it, and the bindings as constants.
HLSL2X_API std::string toCppHeader(const Reflection& reflection, const HeaderOptions& options = {});

}  // namespace hlsl2x
