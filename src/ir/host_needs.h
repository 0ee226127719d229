// What an application must do for a shader, as passes and printers record it for reflection.
//
// Names are the target API's own. `Owner.name` names a member of a struct, or a property of a class:
//
//     needExtension(module, "GL_OES_shader_image_atomic");
//     needFeature(module, "MTLDevice.supportsRaytracing");
//     needLimit(module, "maxTotalThreadsPerThreadgroup", 256);
//     needState(module, "glEnable", "GL_PROGRAM_POINT_SIZE");
//     needState(module, "MTLCompileOptions.preserveInvariance", "true");
//
// Repeats are merged. Each call returns at once in a compile without reflection; test `module.hostNeeds` before any
// work that serves only these calls. What the finished output shows needs no call: src/reflect reads SPIR-V's
// capabilities, GLSL's extensions and DXIL's feature flags from it.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/reflection.h"

namespace hlsl2x::ir {

class Module;
struct Binding;
struct Variable;

struct HostNeeds {
  using NamedValues = std::set<std::pair<std::string, std::string>>;

  std::set<std::string> extensions;
  NamedValues features, state;
  std::map<std::string, uint32_t> limits;
  llvm::DenseMap<const Binding*, std::string> imageFormats;
  std::vector<ReflectedBindGroupLayout> bindGroupLayouts;
};

/// Gives the module its `hostNeeds`.
void recordHostNeeds(Module& module);

void needExtension(const Module& module, llvm::StringRef name);
/// Something that the device must have. `value` is the least tier, or a flag, for a feature that is no boolean.
void needFeature(const Module& module, llvm::StringRef name, llvm::StringRef value = {});
/// The device's limit of this name must be at least `least`.
void needLimit(const Module& module, llvm::StringRef name, uint32_t least);
/// Something that the application must set, in the pipeline, the context or the options of the API's compiler.
void needState(const Module& module, llvm::StringRef name, llvm::StringRef value);
/// The texture's view must have this format, as GLSL or WGSL spells it; any will do if it is empty.
void needImageFormat(const Module& module, const Variable& texture, llvm::StringRef format);

}  // namespace hlsl2x::ir
