// capture SHADER.spv CAPTURE: has RenderDoc capture one group of a compute shader, on the first Vulkan device.
// The shader gets one storage buffer of 64 words, at set 0 and binding 0, in which each word holds its own index.
#include <dlfcn.h>
#include <renderdoc_app.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

enum { kWords = 64, kLargestShader = 1 << 22 };

#define CHECK(call)                           \
  do {                                        \
    if ((call) != 0) {                        \
      fprintf(stderr, "failed: " #call "\n"); \
      exit(1);                                \
    }                                         \
  } while (0)

static VkDevice makeDevice(VkInstance instance) {
  uint32_t count = 1;
  VkPhysicalDevice physical = NULL;
  CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical) < 0 || count == 0);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                         .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                   .pQueueCreateInfos = &queue};
  VkDevice device;
  CHECK(vkCreateDevice(physical, &info, NULL, &device));
  return device;
}

// Lavapipe's one type of memory is visible to the host.
static VkBuffer makeBuffer(VkDevice device) {
  const VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = kWords * 4,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  VkBuffer buffer;
  CHECK(vkCreateBuffer(device, &info, NULL, &buffer));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, buffer, &needs);
  const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size};
  VkDeviceMemory memory;
  CHECK(vkAllocateMemory(device, &allocation, NULL, &memory));
  CHECK(vkBindBufferMemory(device, buffer, memory, 0));
  uint32_t* words;
  CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, (void**)&words));
  for (uint32_t i = 0; i < kWords; ++i) words[i] = i;
  vkUnmapMemory(device, memory);
  return buffer;
}

static VkDescriptorSet makeSet(VkDevice device, VkDescriptorSetLayout* layout) {
  const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  const VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
  const VkDescriptorSetLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                      .bindingCount = 1, .pBindings = &binding};
  CHECK(vkCreateDescriptorSetLayout(device, &layoutInfo, NULL, layout));
  const VkDescriptorPoolSize size = {type, 1};
  const VkDescriptorPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                               .poolSizeCount = 1, .pPoolSizes = &size};
  VkDescriptorSetAllocateInfo allocation = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorSetCount = 1,
                                            .pSetLayouts = layout};
  CHECK(vkCreateDescriptorPool(device, &poolInfo, NULL, &allocation.descriptorPool));
  const VkDescriptorBufferInfo buffer = {makeBuffer(device), 0, VK_WHOLE_SIZE};
  VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1, .descriptorType = type,
                                .pBufferInfo = &buffer};
  CHECK(vkAllocateDescriptorSets(device, &allocation, &write.dstSet));
  vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
  return write.dstSet;
}

static VkPipeline makePipeline(VkDevice device, VkPipelineLayout layout, const char* path) {
  static uint32_t code[kLargestShader];
  FILE* file = fopen(path, "rb");
  CHECK(file == NULL);
  const VkShaderModuleCreateInfo shader = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = fread(code, 1, sizeof code, file), .pCode = code};
  fclose(file);
  VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = layout,
                                      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"}};
  CHECK(vkCreateShaderModule(device, &shader, NULL, &info.stage.module));
  VkPipeline pipeline;
  CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
  return pipeline;
}

static void dispatch(VkDevice device, const char* shader) {
  VkDescriptorSetLayout setLayout;
  const VkDescriptorSet set = makeSet(device, &setLayout);
  const VkPipelineLayoutCreateInfo layoutInfo = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
                                                 .pSetLayouts = &setLayout};
  VkPipelineLayout layout;
  CHECK(vkCreatePipelineLayout(device, &layoutInfo, NULL, &layout));
  const VkCommandPoolCreateInfo poolInfo = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo allocation = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
  CHECK(vkCreateCommandPool(device, &poolInfo, NULL, &allocation.commandPool));
  VkCommandBuffer commands;
  CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
  CHECK(vkBeginCommandBuffer(commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, makePipeline(device, layout, shader));
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch(commands, 1, 1, 1);
  CHECK(vkEndCommandBuffer(commands));
  VkQueue queue;
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
  CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
  CHECK(vkQueueWaitIdle(queue));
}

int main(int count, char** words) {
  CHECK(count != 3);
  const pRENDERDOC_GetAPI getApi = (pRENDERDOC_GetAPI)dlsym(RTLD_DEFAULT, "RENDERDOC_GetAPI");
  RENDERDOC_API_1_1_2* renderdoc = NULL;
  CHECK(getApi == NULL || !getApi(eRENDERDOC_API_Version_1_1_2, (void**)&renderdoc));
  renderdoc->SetCaptureFilePathTemplate(words[2]);

  const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
  VkInstance instance;
  CHECK(vkCreateInstance(&info, NULL, &instance));
  const VkDevice device = makeDevice(instance);
  renderdoc->StartFrameCapture(NULL, NULL);
  dispatch(device, words[1]);
  CHECK(!renderdoc->EndFrameCapture(NULL, NULL));
}
