// IDxcUtils, and IDxcLibrary, which has most of its methods in another order.
#include "dxcompiler/arguments.h"
#include "dxcompiler/blob.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/includes.h"
#include "dxcompiler/read/container.h"
#include "dxcompiler/reflection/reflect.h"
#include "dxcompiler/text.h"

namespace hlsl2x::dxcompiler {
namespace {

class Utils final : public Object<IDxcUtils, IDxcLibrary> {
 public:
  Outcome HLSL2X_COM_CALL setAllocator(IMalloc*) override { return Outcome::NotImplemented; }

  Outcome HLSL2X_COM_CALL sliceBlob(IDxcBlob* whole, uint32_t offset, uint32_t size, IDxcBlob** blob) override {
    return giveNew(blob, [&]() -> Ref<IDxcBlob> {
      const llvm::StringRef bytes = bytesOf(whole);
      if (offset == 0 && size == 0) return Ref(whole);
      expect(uint64_t{offset} + size <= bytes.size());
      return sliceOf(*whole, bytes.substr(offset, size));
    });
  }

  Outcome HLSL2X_COM_CALL pinBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) override {
    return giveNew(blob, [&] { return viewBlob(bytesOf(data, size), page, nullptr); });
  }

  Outcome HLSL2X_COM_CALL adoptBlob(const void* data, IMalloc* allocator, uint32_t size, CodePage page,
                                    IDxcBlobEncoding** blob) override {
    return giveNew(blob, [&] {
      const llvm::StringRef bytes = bytesOf(data, size);
      const auto dispose = [allocator = Ref(allocator)](void* memory) {
        allocator ? allocator->deallocate(memory) : platform::freeAsCaller(memory);
      };
      return viewBlob(bytes, page, Owner(const_cast<void*>(data), dispose));
    });
  }

  Outcome HLSL2X_COM_CALL copyBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) override {
    return giveNew(blob, [&] { return terminatedBlob(bytesOf(data, size).str(), page); });
  }

  Outcome HLSL2X_COM_CALL loadFile(const wchar_t* path, const CodePage* page, IDxcBlobEncoding** blob) override {
    return giveNew(blob, [&] { return ownBlob(readFile(narrow(path)), page ? std::optional(*page) : std::nullopt); });
  }

  Outcome HLSL2X_COM_CALL createStream(IDxcBlob* blob, IStream** stream) override {
    return giveNew(stream, [&] {
      expect(blob != nullptr);
      return streamOf(*blob);
    });
  }

  Outcome HLSL2X_COM_CALL createIncludeHandler(IDxcIncludeHandler** handler) override {
    return give(&defaultIncludeHandler(), handler);
  }

  Outcome HLSL2X_COM_CALL getAsUtf8(IDxcBlob* blob, IDxcBlobUtf8** text) override {
    return giveNew(text, [&] { return utf8Blob(textOf(blob)); });
  }

  Outcome HLSL2X_COM_CALL getAsWide(IDxcBlob* blob, IDxcBlobWide** text) override {
    return giveNew(text, [&] { return wideBlob(textOf(blob)); });
  }

  Outcome HLSL2X_COM_CALL getPart(const Buffer* container, uint32_t kind, const void** data, uint32_t* size) override {
    return guarded([&] {
      answer(data);
      answer(size);
      const llvm::StringRef part = Container(bytesOf(container)).part(partName(kind));
      *data = part.data();
      *size = static_cast<uint32_t>(part.size());
    });
  }

  Outcome HLSL2X_COM_CALL createReflection(const Buffer* data, const Guid& id, void** reflection) override {
    return giveNew(id, reflection, [&] { return reflect(bytesOf(data)); });
  }

  Outcome HLSL2X_COM_CALL buildArguments(const wchar_t* name, const wchar_t* entry, const wchar_t* profile,
                                         const wchar_t* const* words, uint32_t wordCount, const Define* defines,
                                         uint32_t defineCount, IDxcCompilerArgs** arguments) override {
    return giveNew(arguments, [&] {
      return makeArguments(commandLine(name, entry, profile, listOf(words, wordCount), listOf(defines, defineCount)));
    });
  }

  Outcome HLSL2X_COM_CALL getPdbContents(IDxcBlob* pdb, IDxcBlob** hash, IDxcBlob** container) override {
    if (hash) *hash = nullptr;
    return giveNew(container, [&] {
      PdbContents contents = readPdb(bytesOf(pdb));
      Ref<IDxcBlob> blob = ownBlob(std::move(contents.container));
      if (hash) *hash = ownBlob(std::move(contents.hash)).detach();
      return blob;
    });
  }
};

}  // namespace

Ref<IDxcUtils> makeUtils() { return make<Utils>(); }

}  // namespace hlsl2x::dxcompiler
