#include "dxcompiler/includes.h"

#include <algorithm>
#include <exception>
#include <optional>

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include "dxcompiler/blob.h"
#include "dxcompiler/failure.h"
#include "dxcompiler/text.h"
#include "support/file_cache.h"
#include "support/platform/caller_thread.h"
#include "support/windows_paths.h"

namespace hlsl2x::dxcompiler {
namespace {

/// There is only one, so that it can be told by its address. Clients' handlers pass their queries on to it.
class DefaultHandler final : public IDxcIncludeHandler {
 public:
  Outcome HLSL2X_COM_CALL queryInterface(const Guid& id, void** object) override {
    if (!object) return Outcome::NullPointer;
    *object = serves<IDxcIncludeHandler>(id) ? this : nullptr;
    return *object ? Outcome::Ok : Outcome::NoInterface;
  }
  ComULong HLSL2X_COM_CALL addRef() override { return 1; }
  ComULong HLSL2X_COM_CALL release() override { return 1; }

  Outcome HLSL2X_COM_CALL loadSource(const wchar_t* path, IDxcBlob** source) override {
    return giveNew(source, [&] { return ownBlob(readFile(narrow(path))); });
  }
};

/// DXC starts a relative path with "./", and uses the system's separator.
std::string spelledAsDxc(llvm::StringRef path) {
  namespace paths = llvm::sys::path;
  const bool isWhole = paths::is_absolute(path, paths::Style::windows) || isRooted(path);
  std::string spelled = isWhole ? path.str() : ("./" + path.ltrim('/')).str();
  std::ranges::replace(spelled, '/', platform::kComSeparator);
  return spelled;
}

}  // namespace

std::string readFile(const std::string& path) {
  // A mapped file that an editor cuts short would crash the reader, so it is called volatile.
  const auto file =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  if (file) return (*file)->getBuffer().str();
  expect(file.getError() != std::errc::permission_denied, Outcome::AccessDenied);
  FileCache disk;
  const SourceFile* found = disk.findIgnoringCase(withSlashes(path));
  expect(found && found->fault() == SourceFile::Fault::None, Outcome::FileNotFound);
  return found->bytes().str();
}

IDxcIncludeHandler& defaultIncludeHandler() {
  static constinit DefaultHandler handler;
  return handler;
}

Ref<IDxcBlob> loadThrough(IDxcIncludeHandler* handler, llvm::StringRef path) {
  Ref<IDxcBlob> blob;
  if (!handler || !succeeded(handler->loadSource(widen(path).c_str(), blob.receive()))) return {};
  return blob;
}

Result compileThrough(IDxcIncludeHandler* handler, const Compiler& compiler, const Request& request) {
  if (handler == &defaultIncludeHandler()) return compiler.compileAfresh(request);
  if (!handler) return compiler.compileAfresh(request, [](const std::string&) { return std::nullopt; });

  std::exception_ptr failure;
  const auto load = [&](const std::string& path) -> std::optional<std::string> {
    try {
      if (const Ref<IDxcBlob> blob = loadThrough(handler, spelledAsDxc(path))) return textOf(blob.get());
    } catch (const Failure& cause) {
      failure = std::make_exception_ptr(Failure(cause.outcome, "cannot include '" + path + "': " + cause.what()));
    } catch (...) {
      failure = std::current_exception();
    }
    return std::nullopt;
  };
  platform::CallerThread caller;
  Result result;
  caller.serveDuring([&] {
    result = compiler.compileAfresh(request, [&](const std::string& path) {
      std::optional<std::string> text;
      caller.call([&] { text = load(path); });
      return text;
    });
  });
  if (failure) std::rethrow_exception(failure);
  return result;
}

}  // namespace hlsl2x::dxcompiler
