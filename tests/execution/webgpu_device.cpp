// Runs WGSL on Dawn, through webgpu_device.mjs. naga must accept each shader too.
#include <stdexcept>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Base64.h>

#include "tests/execution/device.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::execution {
namespace {

using llvm::json::Array;
using llvm::json::Object;

const char* nameOf(Format format) {
  switch (format) {
    case Format::RFloat:
    case Format::Depth: break;
    case Format::RgFloat: return "rg32float";
    case Format::RgbaFloat: return "rgba32float";
    case Format::RUint: return "r32uint";
    case Format::RgbaUint: return "rgba32uint";
    case Format::RInt: return "r32sint";
    case Format::RgbaInt: return "rgba32sint";
  }
  return "r32float";
}

/// Each element of an array of resources is one of its own, and the script adds `[0]` where it must.
std::string keyOf(const Resource& resource) { return resource.name + "[" + std::to_string(resource.element) + "]"; }

Object describe(const Resource& resource) {
  return Object{{"bytes", llvm::encodeBase64(resource.bytes)},
                {"counter", resource.counter},
                {"format", nameOf(resource.format)},
                {"size", Array(resource.size)},
                {"isVolume", resource.shape == Shape::Texture3D},
                {"levels", resource.levels},
                {"linear", resource.linear},
                {"repeat", resource.repeat},
                {"compareLess", resource.compareLess}};
}

Object describe(const Draw& draw) {
  Object attributes;
  for (const VertexAttribute& each : draw.attributes)
    attributes[each.semantic + std::to_string(each.semanticIndex)] = Array(each.values);
  // Without attributes to fetch, the draw starts further on, which SV_VertexID and SV_InstanceID must not show.
  const unsigned first = draw.attributes.empty() ? 7 : 0;
  return Object{{"width", draw.width},  {"height", draw.height},  {"vertexCount", draw.vertexCount},
                {"firstVertex", first}, {"firstInstance", first}, {"attributes", std::move(attributes)}};
}

Bytes decode(llvm::StringRef text) {
  std::vector<char> bytes;
  llvm::cantFail(llvm::decodeBase64(text, bytes));
  return {bytes.begin(), bytes.end()};
}

class WebGpuDevice : public Device {
 public:
  void configure(Options& options) const override { options.target = Target::Wgsl; }
  bool has(std::string_view feature) const override {
    return llvm::is_contained({"draw", "wave", "half", "resource-indexing", "clip-distances"}, feature);
  }
  const char* missingTool() const override { return test::hasWebGpu() ? nullptr : test::kWebGpuTool; }

  void run(Job& job) override {
    Array shaders;
    for (const Shader& shader : job.shaders) {
      if (const std::string faults = test::faultsOfWgsl(shader.code, shader.reflection); !faults.empty())
        throw std::runtime_error(faults);
      shaders.push_back(test::describeShader(shader.code, shader.reflection));
    }
    Object resources;
    for (const Resource& resource : job.resources) resources[keyOf(resource)] = describe(resource);
    const llvm::json::Value reply =
        test::runOnDawn("tests/execution/webgpu_device.mjs", Object{{"shaders", std::move(shaders)},
                                                                    {"resources", std::move(resources)},
                                                                    {"groups", Array(job.groups)},
                                                                    {"draw", describe(job.draw)}});
    for (Resource& resource : job.resources) {
      const Object& after = *reply.getAsObject()->getObject("resources")->getObject(keyOf(resource));
      resource.bytes = decode(*after.getString("bytes"));
      resource.counter = *after.getInteger("counter");
    }
    job.draw.pixels = decode(*reply.getAsObject()->getString("pixels"));
  }
};

const DeviceRegistration kWebGpu("webgpu", [] { return std::make_unique<WebGpuDevice>(); });

}  // namespace
}  // namespace hlsl2x::execution
