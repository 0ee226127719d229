#pragma once

#include <span>
#include <string>
#include <vector>

#include "interface.h"

namespace hlsl2x::runtime {

/// Lavapipe, with one set of resources for several shaders. Its objects live until the process ends.
class Machine {
 public:
  explicit Machine(const Interface& interface);

  VkPipeline createPipeline(const Words& module, const std::string& entry);
  /// Gives every resource its first contents again.
  void reset();
  /// Runs a square of groups, and waits for it.
  void dispatch(VkPipeline pipeline, uint32_t side);
  /// The contents of all that a shader can write.
  Words results() const;

 private:
  struct Memory {
    std::span<uint32_t> words;
    const Descriptor* descriptor;
  };

  void createDevice();
  void createLayout();
  VkDeviceMemory allocate(VkMemoryRequirements needs, const Descriptor& descriptor);
  VkBuffer createBuffer(const Descriptor& descriptor, VkDeviceSize size);
  VkImageView createImage(const Descriptor& descriptor);
  void bind(VkDescriptorSet set, uint32_t binding, const Descriptor& descriptor);

  const Interface& interface_;
  VkDevice device_ = {};
  VkQueue queue_ = {};
  VkCommandBuffer commands_ = {};
  VkSampler sampler_ = {};
  VkPipelineLayout layout_ = {};
  std::vector<VkDescriptorSet> sets_;
  std::vector<Memory> memories_;
};

}  // namespace hlsl2x::runtime
