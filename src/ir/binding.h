#pragma once

#include <cstdint>
#include <optional>

#include "hlsl2x/options.h"

namespace hlsl2x::ir {

struct Variable;

enum class ResourceRole : uint8_t {
  Plain,
  Block,    ///< A cbuffer or tbuffer, whose members the source names without it.
  Globals,  ///< $Globals: a Block of the loose uniforms and `uniform` parameters.
  PushConstant,
  ShaderRecord,
  Heap,  ///< ResourceDescriptorHeap or SamplerDescriptorHeap, seen as an unbounded array of one type.
};

/// How a resource variable meets the API.
struct Binding {
  ResourceRole role = ResourceRole::Plain;  ///< From sema, or from lowerHeaps.

  /// Set by sema on each resource that it splits out of a global struct, in declaration order: the Static variable
  /// that reassembles them, whose annotations hold the registers that they share.
  const Variable* aggregate = nullptr;

  // Set by link.
  char registerClass = 0;
  uint32_t registerNumber = 0;
  uint32_t space = 0;
  /// The Vulkan descriptor. OpenGL and Metal put their unit or index in `binding`; Metal's argument buffer is `set`.
  DescriptorSlot slot;
  std::optional<DescriptorSlot> counterSlot;  ///< If the buffer's hidden counter is used.
  bool used = false;

  /// For a variable that pairSamplers made.
  const Variable* pairedTexture = nullptr;
  const Variable* pairedSampler = nullptr;
};

}  // namespace hlsl2x::ir
