// IDxcCompiler, 2 and 3.
#include <memory>

#include "dxcompiler/blob.h"
#include "dxcompiler/classes.h"
#include "dxcompiler/compile.h"
#include "dxcompiler/listing/listing.h"
#include "dxcompiler/version.h"

namespace hlsl2x::dxcompiler {
namespace {

/// Engines make a compiler object for each shader, so all of those share one that remembers the lexed headers.
std::shared_ptr<const Compiler> sharedCompiler() {
  static const auto compiler = std::make_shared<const Compiler>();
  return compiler;
}

class CompilerObject final : public VersionedObject<IDxcCompiler3, IDxcCompiler2> {
 public:
  Outcome HLSL2X_COM_CALL compile(const Buffer* source, const wchar_t* const* words, uint32_t wordCount,
                                  IDxcIncludeHandler* includes, const Guid& id, void** result) override {
    return giveNew(id, result, [&] {
      const llvm::StringRef bytes = bytesOf(source);
      const std::span<const wchar_t* const> given = listOf(words, wordCount);
      expect(serves<IDxcResult>(id));
      return resultOf([&] {
        std::string text = decode(bytes, source->codePage);
        return compileSource(*compiler_, std::move(text), narrowAll(given), includes, ReturnsPdb::Yes);
      });
    });
  }

  Outcome HLSL2X_COM_CALL compileBlob(IDxcBlob* source, const wchar_t* name, const wchar_t* entry,
                                      const wchar_t* profile, const wchar_t* const* words, uint32_t wordCount,
                                      const Define* defines, uint32_t defineCount, IDxcIncludeHandler* includes,
                                      IDxcOperationResult** result) override {
    return compileWithDebug(source, name, entry, profile, words, wordCount, defines, defineCount, includes, result,
                            nullptr, nullptr);
  }

  Outcome HLSL2X_COM_CALL compileWithDebug(IDxcBlob* source, const wchar_t* name, const wchar_t* entry,
                                           const wchar_t* profile, const wchar_t* const* words, uint32_t wordCount,
                                           const Define* defines, uint32_t defineCount, IDxcIncludeHandler* includes,
                                           IDxcOperationResult** result, wchar_t** pdbName, IDxcBlob** pdb) override {
    if (pdbName) *pdbName = nullptr;
    if (pdb) *pdb = nullptr;
    return giveNew(result, [&] {
      const Words line = commandLine(name, entry, profile, listOf(words, wordCount), listOf(defines, defineCount));
      Ref<CallResult> outputs = run(source, line, includes, pdb ? ReturnsPdb::Yes : ReturnsPdb::No);
      Ref<IDxcBlob> blob;
      Ref<IDxcBlobWide> blobName;
      if (outputs->hasOutput(OutputKind::Pdb))
        outputs->getOutput(OutputKind::Pdb, IDxcBlob::kId, blob.receiveUntyped(), blobName.receive());
      if (pdbName && blobName) *pdbName = copyForCaller(std::wstring(blobName->text()));
      if (pdb) *pdb = blob.detach();
      return outputs;
    });
  }

  Outcome HLSL2X_COM_CALL preprocess(IDxcBlob* source, const wchar_t* name, const wchar_t* const* words,
                                     uint32_t wordCount, const Define* defines, uint32_t defineCount,
                                     IDxcIncludeHandler* includes, IDxcOperationResult** result) override {
    return giveNew(result, [&] {
      Words line = commandLine(name, nullptr, nullptr, listOf(words, wordCount), listOf(defines, defineCount));
      line.insert(line.end(), {"-P", "-Fi", "preprocessed.hlsl"});
      return run(source, line, includes, ReturnsPdb::Yes);
    });
  }

  Outcome HLSL2X_COM_CALL disassemble(const Buffer* program, const Guid& id, void** result) override {
    return giveNew(id, result,
                   [&] { return success(OutputKind::Disassembly, utf8Blob(writeListing(bytesOf(program)))); });
  }

  Outcome HLSL2X_COM_CALL disassembleBlob(IDxcBlob* program, IDxcBlobEncoding** listing) override {
    return giveNew(listing, [&] { return utf8Blob(writeListing(bytesOf(program))); });
  }

 private:
  Ref<CallResult> run(IDxcBlob* source, const Words& line, IDxcIncludeHandler* includes, ReturnsPdb returnsPdb) const {
    expect(source != nullptr);
    return resultOf([&] { return compileSource(*compiler_, textOf(source), line, includes, returnsPdb); });
  }

  const std::shared_ptr<const Compiler> compiler_ = sharedCompiler();
};

}  // namespace

Ref<IDxcCompiler3> makeCompiler() { return make<CompilerObject>(); }

}  // namespace hlsl2x::dxcompiler
