// ID3D12LibraryReflection and its functions.
#include <deque>
#include <string>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>

#include "dxcompiler/read/runtime_data.h"
#include "dxcompiler/reflection/reflect.h"
#include "dxcompiler/reflection/resources.h"
#include "target/dxil/shader.h"

namespace hlsl2x::dxcompiler {
namespace {

/// The runtime's note that a function takes derivatives, which is no feature of a device.
constexpr uint64_t kUsesDerivatives = uint64_t{1} << 40;

/// DXIL does not describe a function's parameters.
class MissingParameter final : public ID3D12FunctionParameterReflection {
 public:
  Outcome HLSL2X_COM_CALL describe(void*) override { return Outcome::Failed; }
};

class ReflectedFunction final : public ID3D12FunctionReflection {
 public:
  /// One that is not there.
  explicit ReflectedFunction(ReflectedResources& resources) : resources_(resources) {}

  ReflectedFunction(ReflectedResources& resources, const RuntimeFunction& function, uint32_t version,
                    bool testsDepthEarly)
      : resources_(resources), name_(function.name) {
    for (const auto& [resourceClass, id] : function.resources) {
      const ReflectedBinding& binding = resources.binding(resourceClass, id);
      bindings_.push_back(&binding.description);
      if (binding.contents) buffers_.push_back(binding.contents);
    }
    description_ = {.version = version,
                    .buffers = static_cast<uint32_t>(buffers_.size()),
                    .bindings = static_cast<uint32_t>(bindings_.size()),
                    .features = (function.features & ~(kRequiresEarlyDepth | kUsesDerivatives)) |
                                (testsDepthEarly ? kRequiresEarlyDepth : 0),
                    .name = name_.c_str()};
  }

  Outcome HLSL2X_COM_CALL describe(FunctionDescription* place) override {
    return description_.name ? give(description_, place) : Outcome::Failed;
  }

  ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferAt(uint32_t index) override {
    return index < buffers_.size() ? buffers_[index] : &ReflectedBuffer::missing();
  }

  Outcome HLSL2X_COM_CALL getBindingAt(uint32_t index, BindingDescription* place) override {
    return index < bindings_.size() ? give(*bindings_[index], place) : Outcome::BadArgument;
  }

  // As in DXC, these search the whole library.
  ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL bufferNamed(const char* name) override {
    return resources_.bufferNamed(name);
  }
  ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* name) override {
    return resources_.variableNamed(name);
  }
  Outcome HLSL2X_COM_CALL getBindingNamed(const char* name, BindingDescription* place) override {
    return resources_.getBindingNamed(name, place);
  }

  ID3D12FunctionParameterReflection* HLSL2X_COM_CALL parameterAt(int32_t) override { return &parameter_; }

 private:
  ReflectedResources& resources_;
  std::string name_;
  FunctionDescription description_{};
  std::vector<const BindingDescription*> bindings_;
  std::vector<ReflectedBuffer*> buffers_;
  MissingParameter parameter_;
};

class LibraryReflection final : public Object<ID3D12LibraryReflection> {
 public:
  LibraryReflection(const ProgramPart& program, llvm::StringRef runtimeData) : resources_(program.bitcode) {
    if (runtimeData.empty()) return;
    llvm::StringSet<> testDepthEarly;
    for (const Node entry : resources_.module.named("dx.entryPoints")) {
      const llvm::StringRef name = entry[kEntryName].text();
      resources_.budget.spend(name.size() / 16);
      if (flagsOf(entry).has(dxil::Flag::ForceEarlyDepthStencil)) testDepthEarly.insert(name);
    }
    std::vector<RuntimeFunction> functions = readRuntimeFunctions(runtimeData);
    llvm::sort(functions, [](const RuntimeFunction& a, const RuntimeFunction& b) { return a.name < b.name; });
    for (const RuntimeFunction& function : functions)
      functions_.emplace_back(resources_, function, program.version(function.kind),
                              testDepthEarly.contains(function.name));
  }

  Outcome HLSL2X_COM_CALL describe(LibraryDescription* place) override {
    return give({.functions = static_cast<uint32_t>(functions_.size())}, place);
  }

  ID3D12FunctionReflection* HLSL2X_COM_CALL functionAt(int32_t index) override {
    return index >= 0 && static_cast<size_t>(index) < functions_.size() ? &functions_[index] : &missing_;
  }

 private:
  ReflectedResources resources_;
  std::deque<ReflectedFunction> functions_;
  ReflectedFunction missing_{resources_};
};

}  // namespace

Ref<ID3D12LibraryReflection> reflectLibrary(const ProgramPart& program, llvm::StringRef runtimeData) {
  return make<LibraryReflection>(program, runtimeData);
}

}  // namespace hlsl2x::dxcompiler
