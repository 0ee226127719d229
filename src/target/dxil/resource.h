#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <llvm/BinaryFormat/DXContainer.h>
#include <llvm/Support/DXILABI.h>

#include "ir/tree.h"
#include "link/layout.h"

namespace llvm {
class GlobalVariable;
}

namespace hlsl2x::dxil {

using llvm::dxil::ElementType;
using llvm::dxil::ResourceClass;
using ResourceShape = llvm::dxil::ResourceKind;

inline constexpr uint32_t kUnbounded = UINT32_MAX;
/// Constant and texture buffers are read a register at a time.
inline constexpr uint32_t kRegisterBytes = 16;

inline llvm::StringRef unqualified(llvm::StringRef name) { return name.substr(name.rfind(':') + 1); }

/// A resource variable, or a view of a descriptor heap, in Direct3D's terms.
struct Resource {
  const ir::Variable* variable = nullptr;
  ResourceClass resourceClass = ResourceClass::SRV;
  ResourceShape shape = ResourceShape::Invalid;
  ElementType elementType = ElementType::Invalid;  ///< With `components`, for a texture or typed buffer.
  uint32_t components = 0;
  uint32_t size = 0;  ///< In bytes: of a constant or texture buffer, or of an element of a structured buffer.

  uint32_t count = 1;  ///< Registers; may be kUnbounded.

  // Known once the code is optimised.
  bool used = false;
  bool isReorderCoherent = false;  ///< Before shader model 6.9, such a resource is globally coherent instead.
  bool hasCounter = false;
  bool hasWideAtomics = false;
  std::vector<uint32_t> readBytes;  ///< Of a constant or texture buffer: a sorted offset for each scalar that is read.
  uint32_t id = 0;                  ///< Among the bound resources of its class.

  llvm::GlobalVariable* inLibrary = nullptr;  ///< What a library's code loads it from.

  /// As DXC reports it: without its namespace.
  llvm::StringRef name() const { return unqualified(variable->name); }
  const ir::Object& object() const { return variable->type->withoutArrays()->object; }
  bool isHeap() const { return variable->binding->role == ir::ResourceRole::Heap; }
  bool isBound() const { return used && !isHeap(); }
  bool isTyped() const { return components != 0; }
  bool isUav() const { return resourceClass == ResourceClass::UAV; }
  bool isOrdered() const { return object().access == ir::Access::RasterizerOrdered; }
  bool isCoherent() const { return isUav() && variable->annotations->globallyCoherent && !isReorderCoherent; }
  bool isRawOrStructured() const {
    return shape == ResourceShape::RawBuffer || shape == ResourceShape::StructuredBuffer;
  }
  bool isFeedback() const { return object().access == ir::Access::Feedback; }
  uint32_t sampleCount() const { return object().multisampled ? object().parameter : 0; }

  uint32_t space() const { return variable->binding->space; }
  uint32_t firstRegister() const { return variable->binding->registerNumber; }
  uint32_t lastRegister() const { return count == kUnbounded ? kUnbounded : firstRegister() + count - 1; }

  /// The two words that annotate a handle, from shader model 6.6.
  std::array<uint32_t, 2> properties() const;
  llvm::dxbc::PSV::ResourceType bindingType() const;
};

/// `shape` is Invalid for what only Vulkan has.
Resource describeResource(const ir::Variable& variable, link::Layouts& layouts);

/// The rule for the bytes of a constant, texture, structured or byte-address buffer.
ir::LayoutRule layoutRuleOf(const ir::Type* buffer);

ElementType elementTypeOf(ir::ScalarKind kind);
/// The 16-bit kind by which Direct3D lists a min-precision value.
ir::ScalarKind narrowed(ir::ScalarKind kind);

}  // namespace hlsl2x::dxil
