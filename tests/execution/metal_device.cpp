// Runs MSL on the CPU: tools/check-msl checks each, and builds it against our own Metal library.
#include <cstring>
#include <deque>
#include <map>
#include <stdexcept>

#include <dlfcn.h>

#include "tests/execution/device.h"
#include "tests/execution/metal_draw.h"
#include "tests/execution/metal_textures.h"
#include "tests/execution/metal_threads.h"
#include "tests/support/files.h"

namespace hlsl2x::execution {
namespace {

/// Binds a job's resources as an application would, from the reflection alone.
class Bindings {
 public:
  Bindings(Job& job, const Reflection& reflection) {
    for (Resource& resource : job.resources) {
      for (const Address& address : resource.addresses) {
        const uint8_t* target = job.resource(address.target).bytes.data();
        std::memcpy(&resource.bytes[address.offset], static_cast<const void*>(&target), sizeof target);
      }
    }
    for (const ReflectedResource& reflected : reflection.resources) {
      if (!reflected.used || !reflected.slot) continue;
      for (Resource& resource : job.resources)
        if (resource.name == reflected.name) bind(reflected, resource);
    }
    for (const ReflectedResource& table : reflection.resources) {
      if (table.kind != ResourceKind::BufferSizes) continue;
      const bool isOfArray = table.name != "bufferSizes";
      const bool isOfHeap = isOfArray && !sizes_.contains(table.name);
      put<void*>(runtime.buffer, table.inArgumentBuffer, *table.slot, 0,
                 sizes_[isOfHeap ? "ResourceDescriptorHeap_sizes" : table.name].data());
    }
    for (auto& [index, entries] : argumentBuffers_) runtime.buffer[index] = entries.data();
    addTextureFunctions(runtime);
  }

  metal_cpu::Runtime runtime = {};

 private:
  template <typename T>
  static T& grownTo(std::vector<T>& table, size_t index) {
    table.resize(std::max(table.size(), index + 1));
    return table[index];
  }

  template <typename Pointer>
  void put(Pointer* table, bool inArgumentBuffer, ReflectedSlot slot, uint32_t element, Pointer value) {
    if (inArgumentBuffer)
      grownTo(argumentBuffers_[slot.set], slot.binding + element) = const_cast<void*>(static_cast<const void*>(value));
    else
      table[slot.binding + element] = value;
  }

  void bind(const ReflectedResource& reflected, Resource& resource) {
    const bool isIndirect = reflected.inArgumentBuffer;
    const uint32_t element = resource.element;
    if (resource.kind == Resource::Kind::Sampler) {
      const metal_cpu::Sampler* sampler = &samplers_.emplace_back(metal_cpu::Sampler{&resource});
      return put(runtime.sampler, isIndirect, *reflected.slot, element, sampler);
    }
    if (resource.kind != Resource::Kind::Buffer) {
      const metal_cpu::Texture* texture = &textures_.emplace_back(metal_cpu::Texture{&resource});
      return put(runtime.texture, isIndirect, *reflected.slot, element, texture);
    }
    put<void*>(runtime.buffer, isIndirect, *reflected.slot, element, resource.bytes.data());
    if (reflected.counterSlot)
      put<void*>(runtime.buffer, isIndirect, *reflected.counterSlot, element, &resource.counter);
    if (!reflected.sizeIndex) return;
    std::vector<uint32_t>& sizes = sizes_[reflected.count == 0 ? reflected.name + "_sizes" : "bufferSizes"];
    grownTo(sizes, *reflected.sizeIndex + element) = resource.bytes.size();
  }

  std::deque<metal_cpu::Texture> textures_;
  std::deque<metal_cpu::Sampler> samplers_;
  std::map<uint32_t, std::vector<void*>> argumentBuffers_;
  std::map<std::string, std::vector<uint32_t>> sizes_;  ///< By the name of the table.
};

/// A shader that check-msl has accepted and built.
class Library {
 public:
  explicit Library(const Shader& shader) {
    const test::ProgramRun build =
        test::runProgram({test::sourcePath("tools/check-msl"), "--cpu-library", folder_.path("shader.so"),
                          folder_.write("shader.metal", shader.code)});
    if (build.status != 0) throw std::runtime_error("check-msl failed:\n" + build.errors);
    handle_.reset(dlopen(folder_.path("shader.so").c_str(), RTLD_NOW));
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  metal_cpu::RunThread* function() const {
    return reinterpret_cast<metal_cpu::RunThread*>(dlsym(handle_.get(), "run_thread"));
  }

 private:
  test::TemporaryFolder folder_;
  std::unique_ptr<void, int (*)(void*)> handle_ = {nullptr, dlclose};
};

class MetalDevice : public Device {
 public:
  void configure(Options& options) const override { options.target = Target::Msl; }

  bool has(std::string_view feature) const override { return feature != "double" && feature != "int64-atomics"; }

  void run(Job& job) override {
    const Shader& shader = job.shaders.front();
    const Library first(shader);
    Bindings bindings(job, shader.reflection);
    const ReflectedEntryPoint& entry = shader.reflection.entryPoints.front();
    if (!job.isDraw()) return dispatchOnCpu(first.function(), bindings.runtime, job.groups, entry.threadGroupSize);

    const Shader& pixelShader = job.shaders.back();
    const Library second(pixelShader);
    // What a helper lane writes must go nowhere, so it is given copies.
    Job copy = job;
    Bindings covered(job, pixelShader.reflection), helpers(copy, pixelShader.reflection);
    drawOnCpu({first.function(), second.function(), bindings.runtime, covered.runtime, helpers.runtime}, entry,
              job.draw);
  }
};

const DeviceRegistration kMetal("metal", [] { return std::make_unique<MetalDevice>(); });

}  // namespace
}  // namespace hlsl2x::execution
