#include "tests/drawing/vulkan_device.h"

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <set>
#include <stdexcept>

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::drawing {
namespace {

using execution::check;

constexpr const char* kLayer = "VK_LAYER_KHRONOS_validation";

struct KnownFeature {
  const char* owner;
  const char* name;
  VkStructureType type;
  size_t size, offset;
};

#define FEATURE(owner, type, name) \
  {#owner, #name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##type, sizeof(owner), offsetof(owner, name)}
#define CORE_FEATURE(name)                                                                                             \
  {"VkPhysicalDeviceFeatures", #name, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, sizeof(VkPhysicalDeviceFeatures2), \
   offsetof(VkPhysicalDeviceFeatures2, features.name)}
constexpr KnownFeature kKnownFeatures[] = {
    CORE_FEATURE(robustBufferAccess),
    CORE_FEATURE(shaderClipDistance),
    FEATURE(VkPhysicalDeviceShaderDrawParametersFeatures, SHADER_DRAW_PARAMETERS_FEATURES, shaderDrawParameters),
    FEATURE(VkPhysicalDeviceVulkan11Features, VULKAN_1_1_FEATURES, shaderDrawParameters),
    FEATURE(VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures, SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES,
            shaderDemoteToHelperInvocation),
    FEATURE(VkPhysicalDeviceVulkan13Features, VULKAN_1_3_FEATURES, shaderDemoteToHelperInvocation),
};

/// Structs of features, each made when one of its members is first enabled.
class FeatureChain {
 public:
  void enable(const ReflectedSetting& feature) {
    const auto* known = llvm::find_if(kKnownFeatures, [&](const KnownFeature& one) {
      return feature.owner == one.owner && feature.name == one.name;
    });
    if (known == std::end(kKnownFeatures))
      throw std::runtime_error("this host does not know " + feature.owner + "::" + feature.name);
    void* owner = known->type == head.sType ? &head : find(*known);
    const VkBool32 enabled = VK_TRUE;
    std::memcpy(static_cast<char*>(owner) + known->offset, &enabled, sizeof enabled);
  }

  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};

 private:
  void* find(const KnownFeature& known) {
    std::vector<VkBaseOutStructure>& memory = structs_[known.type];
    if (!memory.empty()) return memory.data();
    memory.resize(known.size / sizeof(VkBaseOutStructure) + 1);
    memory.front() = {known.type, static_cast<VkBaseOutStructure*>(head.pNext)};
    return head.pNext = memory.data();
  }

  std::map<VkStructureType, std::vector<VkBaseOutStructure>> structs_;
};

VkBool32 collect(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                 const VkDebugUtilsMessengerCallbackDataEXT* message, void* complaints) {
  *static_cast<std::string*>(complaints) += std::string(message->pMessage) + "\n";
  return VK_FALSE;
}

VkInstance instanceWithLayer(uint32_t version) {
  // Vulkan 1.0 needs the second to enable any feature of an extension.
  const char* extensions[] = {VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                              VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME};
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = version};
  const VkInstanceCreateInfo info{
      VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application, 1, &kLayer, std::size(extensions), extensions};
  VkInstance instance = {};
  check(vkCreateInstance(&info, nullptr, &instance), "vkCreateInstance");
  return instance;
}

}  // namespace

bool hasValidationLayers() {
  uint32_t count = 0;
  vkEnumerateInstanceLayerProperties(&count, nullptr);
  std::vector<VkLayerProperties> layers(count);
  vkEnumerateInstanceLayerProperties(&count, layers.data());
  return llvm::any_of(layers, [](const VkLayerProperties& layer) { return std::strcmp(layer.layerName, kLayer) == 0; });
}

ValidatedDevice::ValidatedDevice(const std::vector<ReflectedRequirements>& needs) {
  std::set<std::string> extensions;
  FeatureChain features;
  uint32_t version = VK_API_VERSION_1_0;
  for (const ReflectedRequirements& need : needs) {
    version = std::max(version, VK_MAKE_API_VERSION(0, 1, need.version.back() - '0', 0));
    extensions.insert(need.extensions.begin(), need.extensions.end());
    for (const ReflectedSetting& feature : need.features) features.enable(feature);
  }
  makeInstance(version);
  std::vector<const char*> names;
  for (const std::string& extension : extensions) names.push_back(extension.c_str());
  device_ = execution::makeDevice(execution::softwareDevice(instance_), features.head, names);
}

ValidatedDevice::~ValidatedDevice() {
  vkDestroyDevice(device_, nullptr);
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

void ValidatedDevice::throwComplaints() const {
  if (!complaints_.empty()) throw std::runtime_error(complaints_);
}

void ValidatedDevice::makeInstance(uint32_t version) {
  // While one instance lives, the driver and the layer stay loaded, and LeakSanitizer can see what they keep.
  [[maybe_unused]] static volatile const VkInstance kKept = instanceWithLayer(VK_API_VERSION_1_0);
  instance_ = instanceWithLayer(version);
  const VkDebugUtilsMessengerCreateInfoEXT listener{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                    .pfnUserCallback = collect,
                                                    .pUserData = &complaints_};
  const auto create = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
  check(create(instance_, &listener, nullptr, &messenger_), "vkCreateDebugUtilsMessengerEXT");
}

}  // namespace hlsl2x::drawing
