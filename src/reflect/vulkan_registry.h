// What Vulkan's registry says a device needs for each part of SPIR-V. A test compares these facts with vk.xml.
#pragma once

#include <cstdint>

#include <llvm/ADT/StringRef.h>

#include "ir/module.h"

namespace hlsl2x::reflect {

/// Records needs in the words of one version of Vulkan, in which some extensions have become the core.
class VulkanRegistry {
 public:
  /// `version` is 10 to 14, for Vulkan 1.0 to 1.4.
  VulkanRegistry(const ir::Module& module, unsigned version) : module_(module), version_(version) {}

  /// With those that it depends on; nothing if the version has it. Without the "VK_".
  void needExtension(llvm::StringRef name) const;
  /// A member of a struct of features, with the extension that brings it.
  void needFeature(llvm::StringRef name) const;
  /// A member of a struct of properties, which must be true or have the flag.
  void needProperty(llvm::StringRef name, llvm::StringRef flag = {}) const;

  /// Where the registry offers several features, which one depends on the use, and the caller says.
  void needCapability(uint32_t capability) const;
  void needSpirvExtension(llvm::StringRef name) const;

 private:
  const ir::Module& module_;
  const unsigned version_;
};

/// The number of the capability that SPIR-V names so, of those that need something of a device.
uint32_t capabilityNamed(llvm::StringRef name);

}  // namespace hlsl2x::reflect
