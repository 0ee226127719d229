#pragma once

#include <cstdint>
#include <optional>

#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"

namespace hlsl2x::ir {

struct Variable;

enum class ResourceRole : uint8_t {
  Plain,
  Block,    ///< A cbuffer or tbuffer, whose members the source names without it.
  Globals,  ///< $Globals: a Block of the loose uniforms and `uniform` parameters.
  PushConstant,
  ShaderRecord,
  Heap,            ///< ResourceDescriptorHeap or SamplerDescriptorHeap, seen as an unbounded array of one type.
  BufferSizes,     ///< Added by a target that cannot ask a buffer for its length: a table that the application fills.
  ArgumentBuffer,  ///< Added by a target that reaches other resources through a buffer.
  DrawParameters,  ///< Added by a target that has no other way to know a draw's first vertex and instance.
};

/// A way of placing values in memory. link/layout.h gives the offsets and strides.
enum class LayoutRule : uint8_t {
  Direct3DConstant,  ///< Registers of 16 bytes, whose unused tails later members may fill.
  Scalar,            ///< As C does. Direct3D's structured and byte-address buffers, and Vulkan's scalar block layout.
  Std140,
  Std430,
  RelaxedStd140,  ///< A vector needs only its component's alignment, unless it would cross 16 bytes.
  RelaxedStd430,
  Metal,  ///< As Std430, but a vector of three takes the room of four.
  /// As Std430, but an array or a struct may only be declared where it starts on a register, and takes whole ones.
  WebGpuUniform,
};

/// The register or space of a resource in a Direct3D library that leaves it for a linker to choose.
inline constexpr uint32_t kUnassigned = UINT32_MAX;

/// How a resource variable meets the API.
struct Binding {
  ResourceRole role = ResourceRole::Plain;  ///< From sema, or for a heap from resolveHandles.

  /// Set by sema on each resource that it splits out of a global struct, in declaration order: the Static variable
  /// that reassembles them, whose annotations hold the registers that they share.
  const Variable* aggregate = nullptr;
  bool inBuffer = false;  ///< Set by sema: it is declared inside a cbuffer or tbuffer.

  // Set by link.
  char registerClass = 0;  ///< 0 for a resource that has no register.
  uint32_t registerNumber = 0;
  uint32_t space = 0;
  /// The Vulkan descriptor. OpenGL and Metal put their unit or index in `binding`; Metal's argument buffer is `set`.
  DescriptorSlot slot;
  bool hasSlot = false;                       ///< Set by whoever sets `slot`. Reflection shows only such slots.
  std::optional<DescriptorSlot> counterSlot;  ///< If the buffer's hidden counter is used.
  bool used = false;

  /// Set by lowerBufferLayout: the rule by which the target declares the buffer's contents.
  LayoutRule rule = LayoutRule::Scalar;

  /// Set by a printer, for reflection, if the API finds the resource by another name than the variable's.
  llvm::StringRef apiName;
  /// In GLSL, a Block's members are reached through its name, since another stage may have members of the same names.
  bool qualifiesMembers = false;
  /// Set with a BufferSizes table: which of its uints holds this buffer's size in bytes.
  std::optional<uint32_t> sizeIndex;
  bool inArgumentBuffer = false;         ///< `slot.binding` is an id in the argument buffer at `slot.set`.
  std::optional<uint32_t> samplerIndex;  ///< Of a combined texture, on a target that binds its sampler apart.

  /// For a variable that pairSamplers made.
  const Variable* pairedTexture = nullptr;
  const Variable* pairedSampler = nullptr;
};

}  // namespace hlsl2x::ir
