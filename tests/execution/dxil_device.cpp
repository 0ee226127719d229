// Runs DXIL on lavapipe, by way of dxil-spirv. The device exists only where that program is on PATH.
#include <cstring>
#include <map>
#include <stdexcept>

#include <llvm/ADT/STLExtras.h>
#include <spirv/unified1/spirv.h>

#include "tests/execution/harness.h"
#include "tests/support/files.h"

namespace hlsl2x::execution {
namespace {

/// Where dxil-spirv puts counters, numbered by the order of their UAVs.
constexpr uint32_t kCounterSet = 7;

void runOrThrow(const std::vector<std::string>& words) {
  const test::ProgramRun run = test::runProgram(words);
  if (run.status != 0) throw std::runtime_error(words.front() + ": " + run.output + run.errors);
}

std::string translate(const std::string& container) {
  const test::TemporaryFolder folder;
  const std::string path = folder.write("shader.dxil", container);
  runOrThrow({"dxil-spirv", path, "--ssbo-uav", "--ssbo-srv", "--uav-counter-force-ssbo", "--enable-shader-demote",
              "--output", folder.path("spv")});
  return folder.read("spv");
}

/// dxil-spirv gives b0, t0 and u0 one binding, so each resource is moved to the slot of its name.
void rebind(std::string& code, const std::map<std::string, uint32_t>& bindings) {
  std::vector<uint32_t> words(code.size() / 4);
  std::memcpy(words.data(), code.data(), code.size());
  std::map<uint32_t, uint32_t> bindingOfId;
  for (uint32_t* at = &words[5]; at < words.data() + words.size(); at += *at >> 16) {
    const uint32_t opcode = *at & 0xFFFF;
    if (opcode == SpvOpName)
      if (const auto found = bindings.find(reinterpret_cast<const char*>(at + 2)); found != bindings.end())
        bindingOfId[at[1]] = found->second;
    if (opcode != SpvOpDecorate || !bindingOfId.contains(at[1])) continue;
    if (at[2] == SpvDecorationDescriptorSet) at[3] = 0;
    if (at[2] == SpvDecorationBinding) at[3] = bindingOfId[at[1]];
  }
  std::memcpy(code.data(), words.data(), code.size());
}

/// In Direct3D push constants are a constant buffer, and a texture buffer holds texels.
void describeForVulkan(ReflectedResource& reflected, Job& job) {
  if (reflected.kind == ResourceKind::PushConstants) reflected.kind = ResourceKind::ConstantBuffer;
  if (reflected.kind != ResourceKind::TextureBuffer) return;
  reflected.kind = ResourceKind::TypedBuffer;
  for (Resource& resource : job.resources) {
    if (resource.name != reflected.name) continue;
    resource.kind = Resource::Kind::TypedBuffer;
    resource.format = Format::RgbaUint;
    resource.bytes.resize((resource.bytes.size() + 15) & ~size_t{15});
  }
}

class DxilDevice : public Device {
 public:
  void configure(Options& options) const override { options.target = Target::Dxil; }
  bool has(std::string_view feature) const override { return feature != "heaps" && deviceNamed("vulkan").has(feature); }

  void run(Job& job) override {
    std::map<std::string, uint32_t> bindings;
    for (Shader& shader : job.shaders) {
      uint32_t uavs = 0;
      for (ReflectedResource& resource : shader.reflection.resources) {
        if (!resource.used) continue;
        describeForVulkan(resource, job);
        resource.slot = {0, bindings.try_emplace(resource.name, bindings.size()).first->second};
        if (resource.writable && resource.kind == ResourceKind::StructuredBuffer)
          resource.counterSlot = {kCounterSet, uavs};
        uavs += resource.writable ? 1 : 0;
      }
      ReflectedEntryPoint& entry = shader.reflection.entryPoints.at(0);
      entry.outputName = "main";
      for (auto [row, input] : llvm::enumerate(entry.inputs))
        if (input.location) input.location = row;
      shader.code = translate(shader.code);
      rebind(shader.code, bindings);
    }
    deviceNamed("vulkan").run(job);
  }
};

const auto kRegistration =
    test::findProgram("dxil-spirv")
        ? std::optional(DeviceRegistration("dxil", [] { return std::make_unique<DxilDevice>(); }))
        : std::nullopt;

}  // namespace
}  // namespace hlsl2x::execution
