// What a program that uses DXC's library writes for itself.
#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"
#include "dxcompiler/reflection/interfaces.h"

namespace hlsl2x::dxcompiler {

/// Null if the library does not export it.
void* exported(const char* name);
Outcome createInstance(const Guid& classId, const Guid& id, void** object);

/// Throws for a failure, which fails the test.
void must(Outcome outcome);

template <typename Interface>
Ref<Interface> create(const Guid& classId) {
  Ref<Interface> object;
  must(createInstance(classId, Interface::kId, object.receiveUntyped()));
  return object;
}

inline Ref<IDxcUtils> utils() { return create<IDxcUtils>(kUtilsClass); }
inline Buffer bufferOf(std::string_view bytes, CodePage page = CodePage::Unknown) {
  return {bytes.data(), bytes.size(), page};
}
Ref<IDxcBlobEncoding> blobOf(std::string_view bytes, CodePage page = CodePage::Unknown);
std::string contentsOf(IDxcBlob& blob);
uint32_t fourCc(std::string_view name);

/// A command line, split at its spaces.
class Flags {
 public:
  explicit Flags(std::string_view line);
  Flags(const Flags&) = delete;
  Flags& operator=(const Flags&) = delete;

  const wchar_t* const* data() const { return pointers_.data(); }
  uint32_t size() const { return static_cast<uint32_t>(pointers_.size()); }

 private:
  std::vector<std::wstring> words_;
  std::vector<const wchar_t*> pointers_;
};

/// A handler on the stack, which notes each path with forward slashes.
class Includes final : public Object<IDxcIncludeHandler> {
 public:
  using Find = std::function<std::optional<std::string>(const std::string& path)>;
  explicit Includes(Find find) : find_(std::move(find)) { addRef(); }

  Outcome HLSL2X_COM_CALL loadSource(const wchar_t* path, IDxcBlob** source) override;

  std::vector<std::string> asked;

 private:
  Find find_;
};

Ref<IDxcResult> compileBuffer(Buffer source, std::string_view flags, IDxcIncludeHandler* includes = nullptr);
Ref<IDxcResult> compile(std::string_view source, std::string_view flags, IDxcIncludeHandler* includes = nullptr);

Outcome statusOf(IDxcOperationResult& result);
std::string errorsOf(IDxcOperationResult& result);
/// Throws the errors if the call failed.
std::string objectOf(IDxcOperationResult& result);
/// Text is without its NUL.
std::string outputOf(IDxcResult& result, OutputKind kind);
std::wstring nameOf(IDxcResult& result, OutputKind kind);

std::vector<std::string> partsOf(std::string_view container);
std::string partOf(std::string_view container, std::string_view name);
std::string disassemble(std::string_view blob);

template <typename Interface = ID3D12ShaderReflection>
Ref<Interface> reflectionOf(std::string_view blob) {
  const Buffer buffer = bufferOf(blob);
  Ref<Interface> reflection;
  must(utils()->createReflection(&buffer, Interface::kId, reflection.receiveUntyped()));
  return reflection;
}

/// A buffer and all that is in it, a line for each.
std::string describe(ID3D12ShaderReflectionConstantBuffer& buffer);

}  // namespace hlsl2x::dxcompiler
