#include "tests/dxcompiler/client.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/DynamicLibrary.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FormatVariadic.h>

#include "tests/support/paths.h"

namespace hlsl2x::dxcompiler {
namespace {

llvm::sys::DynamicLibrary load() {
  std::string error;
  const auto library =
      llvm::sys::DynamicLibrary::getPermanentLibrary(test::buildPath(platform::kDxCompilerFile).c_str(), &error);
  if (!library.isValid()) throw std::runtime_error(error);
  return library;
}

void describeType(ID3D12ShaderReflectionType& type, unsigned depth, std::string& text) {
  TypeDescription described{};
  must(type.describe(&described));
  text += llvm::formatv("{0} class {1} type {2} {3}x{4}[{5}] +{6}\n", described.name ? described.name : "?",
                        static_cast<uint32_t>(described.variableClass), static_cast<uint32_t>(described.type),
                        described.rows, described.columns, described.elements, described.offset);
  for (uint32_t i = 0; i < described.members; ++i) {
    text += std::string(depth * 2, ' ') + type.memberName(i) + ": ";
    describeType(*type.memberAt(i), depth + 1, text);
  }
}

}  // namespace

void* exported(const char* name) {
  static llvm::sys::DynamicLibrary library = load();
  return library.getAddressOfSymbol(name);
}

Outcome createInstance(const Guid& classId, const Guid& id, void** object) {
  using Create = Outcome(HLSL2X_COM_CALL*)(const Guid&, const Guid&, void**);
  return reinterpret_cast<Create>(exported("DxcCreateInstance"))(classId, id, object);
}

void must(Outcome outcome) {
  if (outcome != Outcome::Ok)
    throw std::runtime_error("a call gave " + llvm::utohexstr(static_cast<uint32_t>(outcome)));
}

Ref<IDxcBlobEncoding> blobOf(std::string_view bytes, CodePage page) {
  Ref<IDxcBlobEncoding> blob;
  must(utils()->copyBlob(bytes.data(), static_cast<uint32_t>(bytes.size()), page, blob.receive()));
  return blob;
}

std::string contentsOf(IDxcBlob& blob) {
  return blob.size() == 0 ? "" : std::string(static_cast<const char*>(blob.data()), blob.size());
}

uint32_t fourCc(std::string_view name) { return llvm::support::endian::read32le(name.data()); }

Flags::Flags(std::string_view line) {
  for (const llvm::StringRef word : llvm::split(line, ' ')) llvm::ConvertUTF8toWide(word, words_.emplace_back());
  for (const std::wstring& word : words_) pointers_.push_back(word.c_str());
}

Outcome Includes::loadSource(const wchar_t* path, IDxcBlob** source) {
  std::string& narrowed = asked.emplace_back();
  llvm::convertWideToUTF8(path, narrowed);
  std::ranges::replace(narrowed, platform::kComSeparator, '/');
  const std::optional<std::string> text = find_(narrowed);
  *source = text ? blobOf(*text).detach() : nullptr;
  return text ? Outcome::Ok : Outcome::FileNotFound;
}

Ref<IDxcResult> compileBuffer(Buffer source, std::string_view flags, IDxcIncludeHandler* includes) {
  const Flags words(flags);
  Ref<IDxcResult> result;
  must(create<IDxcCompiler3>(kCompilerClass)
           ->compile(&source, words.data(), words.size(), includes, IDxcResult::kId, result.receiveUntyped()));
  return result;
}

Ref<IDxcResult> compile(std::string_view source, std::string_view flags, IDxcIncludeHandler* includes) {
  return compileBuffer(bufferOf(source), flags, includes);
}

Outcome statusOf(IDxcOperationResult& result) {
  Outcome status = Outcome::Failed;
  must(result.getStatus(&status));
  return status;
}

std::string errorsOf(IDxcOperationResult& result) {
  Ref<IDxcBlobEncoding> errors;
  Ref<IDxcBlobUtf8> text;
  must(result.getErrors(errors.receive()));
  must(utils()->getAsUtf8(errors.get(), text.receive()));
  return text->text();
}

std::string objectOf(IDxcOperationResult& result) {
  if (statusOf(result) != Outcome::Ok) throw std::runtime_error(errorsOf(result));
  Ref<IDxcBlob> blob;
  must(result.getResult(blob.receive()));
  return contentsOf(*blob);
}

std::string outputOf(IDxcResult& result, OutputKind kind) {
  Ref<IDxcBlob> blob;
  must(result.getOutput(kind, IDxcBlob::kId, blob.receiveUntyped(), nullptr));
  const Ref<IDxcBlobUtf8> text = query<IDxcBlobUtf8>(*blob);
  return text ? text->text() : contentsOf(*blob);
}

std::wstring nameOf(IDxcResult& result, OutputKind kind) {
  Ref<IDxcBlob> blob;
  Ref<IDxcBlobWide> name;
  must(result.getOutput(kind, IDxcBlob::kId, blob.receiveUntyped(), name.receive()));
  return name ? name->text() : L"";
}

std::vector<std::string> partsOf(std::string_view container) {
  const auto reflection = create<IDxcContainerReflection>(kContainerReflectionClass);
  must(reflection->load(blobOf(container).get()));
  uint32_t count = 0;
  must(reflection->getPartCount(&count));
  std::vector<std::string> names;
  for (uint32_t i = 0, kind = 0; i < count; ++i) {
    must(reflection->getPartKind(i, &kind));
    llvm::support::endian::write32le(names.emplace_back(4, ' ').data(), kind);
  }
  return names;
}

std::string partOf(std::string_view container, std::string_view name) {
  const Buffer buffer = bufferOf(container);
  const void* data = nullptr;
  uint32_t size = 0;
  must(utils()->getPart(&buffer, fourCc(name), &data, &size));
  return {static_cast<const char*>(data), size};
}

std::string disassemble(std::string_view blob) {
  const Buffer buffer = bufferOf(blob);
  Ref<IDxcResult> result;
  must(create<IDxcCompiler3>(kCompilerClass)->disassemble(&buffer, IDxcResult::kId, result.receiveUntyped()));
  return outputOf(*result, OutputKind::Disassembly);
}

std::string describe(ID3D12ShaderReflectionConstantBuffer& buffer) {
  BufferDescription whole{};
  must(buffer.describe(&whole));
  std::string text = llvm::formatv("{0}: {1} bytes\n", whole.name, whole.size);
  for (uint32_t i = 0; i < whole.variables; ++i) {
    VariableDescription variable{};
    must(buffer.variableAt(i)->describe(&variable));
    text += llvm::formatv("{0} at {1}, {2} bytes{3}: ", variable.name, variable.offset, variable.size,
                          variable.flags == kVariableIsUsed ? "" : ", unused");
    describeType(*buffer.variableAt(i)->type(), 1, text);
  }
  return text;
}

}  // namespace hlsl2x::dxcompiler
