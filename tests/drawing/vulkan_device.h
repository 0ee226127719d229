#pragma once

#include <string>
#include <vector>

#include "hlsl2x/reflection.h"
#include "tests/execution/vulkan_context.h"

namespace hlsl2x::drawing {

bool hasValidationLayers();

/// The software device under the validation layers, with the version, extensions and features listed and no others.
class ValidatedDevice {
 public:
  explicit ValidatedDevice(const std::vector<ReflectedRequirements>& needs);
  ValidatedDevice(const ValidatedDevice&) = delete;
  ~ValidatedDevice();

  VkDevice handle() const { return device_; }
  /// Throws the errors that the layers have reported, if there are any.
  void throwComplaints() const;

 private:
  void makeInstance(uint32_t version);

  VkInstance instance_ = {};
  VkDebugUtilsMessengerEXT messenger_ = {};
  VkDevice device_ = {};
  std::string complaints_;
};

}  // namespace hlsl2x::drawing
