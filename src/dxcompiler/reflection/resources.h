// What the reflection of a shader and that of a library share: bindings, buffers and their variables.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "dxcompiler/read/program.h"
#include "dxcompiler/reflection/types.h"

namespace hlsl2x::dxcompiler {

class ReflectedVariable final : public ID3D12ShaderReflectionVariable {
 public:
  ReflectedVariable(const VariableDescription& description, ReflectedType& type,
                    ID3D12ShaderReflectionConstantBuffer& buffer)
      : description(description), reflectedType(&type), buffer_(&buffer) {}

  static ReflectedVariable& missing();

  Outcome HLSL2X_COM_CALL describe(VariableDescription* place) override;
  ID3D12ShaderReflectionType* HLSL2X_COM_CALL type() override { return reflectedType; }
  ID3D12ShaderReflectionConstantBuffer* HLSL2X_COM_CALL buffer() override { return buffer_; }
  uint32_t HLSL2X_COM_CALL interfaceSlot(uint32_t) override { return UINT32_MAX; }

  VariableDescription description;
  ReflectedType* reflectedType;

 private:
  ID3D12ShaderReflectionConstantBuffer* buffer_;
};

class ReflectedBuffer final : public ID3D12ShaderReflectionConstantBuffer {
 public:
  static ReflectedBuffer& missing();

  Outcome HLSL2X_COM_CALL describe(BufferDescription* place) override;
  ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableAt(uint32_t index) override;
  ID3D12ShaderReflectionVariable* HLSL2X_COM_CALL variableNamed(const char* wanted) override;

  std::string name;
  BufferKind kind = BufferKind::Constant;
  uint32_t size = 0;
  std::vector<ReflectedVariable> variables;
};

struct ReflectedBinding {
  BindingDescription description;
  ReflectedBuffer* contents = nullptr;  ///< For a constant, texture or structured buffer.
};

class ReflectedResources {
 public:
  explicit ReflectedResources(llvm::StringRef bitcode);

  /// By its class and id. Throws if there is none.
  const ReflectedBinding& binding(uint32_t resourceClass, uint32_t id) const;
  Outcome getBindingNamed(const char* name, BindingDescription* place) const;
  ID3D12ShaderReflectionConstantBuffer* bufferNamed(const char* name);
  ID3D12ShaderReflectionVariable* variableNamed(const char* name);

  const Module module;
  Budget budget;
  bool recordsUse = true;  ///< Before validator 1.5 the metadata did not, and then everything counts as used.
  std::vector<ReflectedBinding> bindings;
  std::deque<ReflectedBuffer> buffers;

 private:
  void addConstants(ReflectedBuffer& buffer, const BoundResource& resource);
  void addElement(ReflectedBuffer& buffer, const BoundResource& resource);

  TypeReflector types_;
  std::map<std::pair<uint32_t, uint32_t>, size_t> positions_;
};

}  // namespace hlsl2x::dxcompiler
