// Works out what an application must enable, check and set for a finished shader.
#pragma once

#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "hlsl2x/options.h"
#include "hlsl2x/reflection.h"
#include "ir/module.h"

namespace hlsl2x::reflect {

struct FinishedShader {
  const ir::Module& module;  ///< Has `hostNeeds`, to which the functions below add.
  const Options& options;
  llvm::StringRef output;
  const Reflection& reflection;  ///< Its resources are in the order of the module's.
};

enum class Api : uint8_t { Vulkan, OpenGl, Metal, Direct3D, WebGpu };
Api apiOf(Target target);

/// What the passes have recorded, with what the output, the resources and the entry points show.
ReflectedRequirements requirementsOf(const FinishedShader& shader);

// Each records the extensions, features and state of one API, and gives the API's version.
std::string findVulkanNeeds(const FinishedShader& shader);
std::string findOpenGlNeeds(const FinishedShader& shader);
void findDirect3DNeeds(const FinishedShader& shader);
void findLimits(const FinishedShader& shader);

/// "GL_EXT_clip_cull_distance" gives "WEBGL_clip_cull_distance".
std::string webGlExtensionFor(llvm::StringRef extension);
/// "rg16f", as GLSL spells it, gives "VK_FORMAT_R16G16_SFLOAT".
std::string vulkanFormatFor(llvm::StringRef format);

/// How an API other than Direct3D holds a resource.
enum class Descriptor : uint8_t {
  None,  ///< Push constants, and others that no slot holds.
  Sampler,
  UniformBuffer,
  StorageBuffer,
  SampledImage,
  StorageImage,
  UniformTexelBuffer,
  StorageTexelBuffer,
  InputAttachment,
  AccelerationStructure,
};
Descriptor descriptorOf(const ir::Variable& resource);

/// The entry point's input or output that carries the system value, or null.
const ir::Variable* findSystemValue(const ir::EntryPoint& entry, ir::SystemValue value, ir::Storage storage);
/// Whether the rasteriser could come next.
bool writesPosition(const ir::EntryPoint& entry);

}  // namespace hlsl2x::reflect
