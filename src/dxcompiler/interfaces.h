// The interfaces of dxcapi.h that the library has.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "dxcompiler/com.h"

namespace hlsl2x::dxcompiler {

inline constexpr Guid kCompilerClass = guid("73e22d93-e6ce-47f3-b5bf-f0664f39c1b0");
inline constexpr Guid kArgumentsClass = guid("3e56ae82-224d-470f-a1a1-fe3016ee9f9d");
inline constexpr Guid kUtilsClass = guid("6245d6af-66e0-48fd-80b4-4d271796748c");
inline constexpr Guid kValidatorClass = guid("8ca3e215-f728-4cf3-8cdd-88af917587a1");
inline constexpr Guid kContainerReflectionClass = guid("b9f54489-55b8-400c-ba3a-1675e4728b91");
inline constexpr Guid kContainerBuilderClass = guid("94134294-411f-4574-b4d0-8741e25240d2");

/// Any other number is one of Windows' code pages.
enum class CodePage : uint32_t {
  Unknown = 0,
  Utf16 = 1200,
  Utf16BigEndian = 1201,
  Utf32 = 12000,
  Utf32BigEndian = 12001,
  Utf8 = 65001,
  Wide = sizeof(wchar_t) == 2 ? Utf16 : Utf32,
};

struct Buffer {
  const void* data;
  size_t size;
  CodePage codePage;
};

struct Define {
  const wchar_t* name;
  const wchar_t* value;  ///< May be null.
};

struct IDxcBlob : Extends<IUnknown> {
  static constexpr Guid kId = guid("8ba5fb08-5195-40e2-ac58-0d989c3a0102");
  virtual void* HLSL2X_COM_CALL data() = 0;
  virtual size_t HLSL2X_COM_CALL size() = 0;
};

struct IDxcBlobEncoding : Extends<IDxcBlob> {
  static constexpr Guid kId = guid("7241d424-2646-4191-97c0-98e96e42fc68");
  virtual Outcome HLSL2X_COM_CALL getEncoding(ComBool* isKnown, CodePage* codePage) = 0;
};

/// Its size counts a final NUL, unless it is empty.
template <typename Char>
struct IDxcBlobText : Extends<IDxcBlobEncoding> {
  static constexpr Guid kId = std::is_same_v<Char, char> ? guid("3da636c9-ba71-4024-a301-30cbf125305b")
                                                         : guid("a3f84eab-0faa-497e-a39c-ee6ed60b2d84");
  virtual const Char* HLSL2X_COM_CALL text() = 0;
  virtual size_t HLSL2X_COM_CALL length() = 0;
};
using IDxcBlobUtf8 = IDxcBlobText<char>;
using IDxcBlobWide = IDxcBlobText<wchar_t>;

struct IDxcIncludeHandler : Extends<IUnknown> {
  static constexpr Guid kId = guid("7f61fc7d-950d-467f-b3e3-3c02fb49187c");
  virtual Outcome HLSL2X_COM_CALL loadSource(const wchar_t* path, IDxcBlob** source) = 0;
};

struct IDxcCompilerArgs : Extends<IUnknown> {
  static constexpr Guid kId = guid("73effe2a-70dc-45f8-9690-eff64c02429d");
  virtual const wchar_t** HLSL2X_COM_CALL words() = 0;
  virtual uint32_t HLSL2X_COM_CALL count() = 0;
  virtual Outcome HLSL2X_COM_CALL add(const wchar_t* const* words, uint32_t count) = 0;
  virtual Outcome HLSL2X_COM_CALL addUtf8(const char* const* words, uint32_t count) = 0;
  virtual Outcome HLSL2X_COM_CALL addDefines(const Define* defines, uint32_t count) = 0;
};

struct IDxcLibrary : Extends<IUnknown> {
  static constexpr Guid kId = guid("e5204dc7-d18c-4c3c-bdfb-851673980fe7");
  virtual Outcome HLSL2X_COM_CALL setAllocator(IMalloc* allocator) = 0;
  virtual Outcome HLSL2X_COM_CALL sliceBlob(IDxcBlob* whole, uint32_t offset, uint32_t size, IDxcBlob** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL loadFile(const wchar_t* path, const CodePage* page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL pinBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL copyBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL adoptBlob(const void* data, IMalloc* allocator, uint32_t size, CodePage page,
                                            IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL createIncludeHandler(IDxcIncludeHandler** handler) = 0;
  virtual Outcome HLSL2X_COM_CALL createStream(IDxcBlob* blob, IStream** stream) = 0;
  virtual Outcome HLSL2X_COM_CALL getAsUtf8(IDxcBlob* blob, IDxcBlobUtf8** text) = 0;
  virtual Outcome HLSL2X_COM_CALL getAsWide(IDxcBlob* blob, IDxcBlobWide** text) = 0;
};

struct IDxcUtils : Extends<IUnknown> {
  static constexpr Guid kId = guid("4605c4cb-2019-492a-ada4-65f20bb7d67f");
  virtual Outcome HLSL2X_COM_CALL sliceBlob(IDxcBlob* whole, uint32_t offset, uint32_t size, IDxcBlob** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL pinBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL adoptBlob(const void* data, IMalloc* allocator, uint32_t size, CodePage page,
                                            IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL copyBlob(const void* data, uint32_t size, CodePage page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL loadFile(const wchar_t* path, const CodePage* page, IDxcBlobEncoding** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL createStream(IDxcBlob* blob, IStream** stream) = 0;
  virtual Outcome HLSL2X_COM_CALL createIncludeHandler(IDxcIncludeHandler** handler) = 0;
  virtual Outcome HLSL2X_COM_CALL getAsUtf8(IDxcBlob* blob, IDxcBlobUtf8** text) = 0;
  virtual Outcome HLSL2X_COM_CALL getAsWide(IDxcBlob* blob, IDxcBlobWide** text) = 0;
  virtual Outcome HLSL2X_COM_CALL getPart(const Buffer* container, uint32_t kind, const void** data,
                                          uint32_t* size) = 0;
  virtual Outcome HLSL2X_COM_CALL createReflection(const Buffer* data, const Guid& id, void** reflection) = 0;
  virtual Outcome HLSL2X_COM_CALL buildArguments(const wchar_t* name, const wchar_t* entry, const wchar_t* profile,
                                                 const wchar_t* const* words, uint32_t wordCount, const Define* defines,
                                                 uint32_t defineCount, IDxcCompilerArgs** arguments) = 0;
  virtual Outcome HLSL2X_COM_CALL getPdbContents(IDxcBlob* pdb, IDxcBlob** hash, IDxcBlob** container) = 0;
};

/// DXC_OUT_KIND, as far as we give them.
enum class OutputKind : uint32_t {
  None = 0,
  Object = 1,
  Errors = 2,
  Pdb = 3,
  Hash = 4,
  Disassembly = 5,
  Hlsl = 6,
  Text = 7,
  Reflection = 8,
  RootSignature = 9,
  Remarks = 11,
  TimeReport = 12,
};

struct IDxcOperationResult : Extends<IUnknown> {
  static constexpr Guid kId = guid("cedb484a-d4e9-445a-b991-ca21ca157dc2");
  virtual Outcome HLSL2X_COM_CALL getStatus(Outcome* status) = 0;
  virtual Outcome HLSL2X_COM_CALL getResult(IDxcBlob** blob) = 0;
  virtual Outcome HLSL2X_COM_CALL getErrors(IDxcBlobEncoding** errors) = 0;
};

struct IDxcResult : Extends<IDxcOperationResult> {
  static constexpr Guid kId = guid("58346cda-dde7-4497-9461-6f87af5e0659");
  /// A BOOL that is returned fills its register, which suits clients that take it for a byte and for four.
  virtual int32_t HLSL2X_COM_CALL hasOutput(OutputKind kind) = 0;
  virtual Outcome HLSL2X_COM_CALL getOutput(OutputKind kind, const Guid& id, void** object, IDxcBlobWide** name) = 0;
  // DXC leaves these three with C++'s calling convention.
  virtual uint32_t outputCount() = 0;
  virtual OutputKind outputAt(uint32_t index) = 0;
  virtual OutputKind primaryOutput() = 0;
};

struct IDxcCompiler : Extends<IUnknown> {
  static constexpr Guid kId = guid("8c210bf3-011f-4422-8d70-6f9acb8db617");
  virtual Outcome HLSL2X_COM_CALL compileBlob(IDxcBlob* source, const wchar_t* name, const wchar_t* entry,
                                              const wchar_t* profile, const wchar_t* const* words, uint32_t wordCount,
                                              const Define* defines, uint32_t defineCount, IDxcIncludeHandler* includes,
                                              IDxcOperationResult** result) = 0;
  virtual Outcome HLSL2X_COM_CALL preprocess(IDxcBlob* source, const wchar_t* name, const wchar_t* const* words,
                                             uint32_t wordCount, const Define* defines, uint32_t defineCount,
                                             IDxcIncludeHandler* includes, IDxcOperationResult** result) = 0;
  virtual Outcome HLSL2X_COM_CALL disassembleBlob(IDxcBlob* program, IDxcBlobEncoding** listing) = 0;
};

struct IDxcCompiler2 : Extends<IDxcCompiler> {
  static constexpr Guid kId = guid("a005a9d9-b8bb-4594-b5c9-0e633bec4d37");
  virtual Outcome HLSL2X_COM_CALL compileWithDebug(IDxcBlob* source, const wchar_t* name, const wchar_t* entry,
                                                   const wchar_t* profile, const wchar_t* const* words,
                                                   uint32_t wordCount, const Define* defines, uint32_t defineCount,
                                                   IDxcIncludeHandler* includes, IDxcOperationResult** result,
                                                   wchar_t** pdbName, IDxcBlob** pdb) = 0;
};

struct IDxcCompiler3 : Extends<IUnknown> {
  static constexpr Guid kId = guid("228b4687-5a6a-4730-900c-9702b2203f54");
  virtual Outcome HLSL2X_COM_CALL compile(const Buffer* source, const wchar_t* const* words, uint32_t wordCount,
                                          IDxcIncludeHandler* includes, const Guid& id, void** result) = 0;
  virtual Outcome HLSL2X_COM_CALL disassemble(const Buffer* program, const Guid& id, void** result) = 0;
};

inline constexpr uint32_t kValidateInPlace = 1;
inline constexpr uint32_t kValidateOnlyRootSignature = 2;
inline constexpr uint32_t kValidateOnlyModule = 4;

struct IDxcValidator : Extends<IUnknown> {
  static constexpr Guid kId = guid("a6e82bd2-1fd7-4826-9811-2857e797f49a");
  virtual Outcome HLSL2X_COM_CALL validate(IDxcBlob* shader, uint32_t flags, IDxcOperationResult** result) = 0;
};

struct IDxcValidator2 : Extends<IDxcValidator> {
  static constexpr Guid kId = guid("458e1fd1-b1b2-4750-a6e1-9c10f03bed92");
  virtual Outcome HLSL2X_COM_CALL validateWithDebug(IDxcBlob* shader, uint32_t flags, const Buffer* debugModule,
                                                    IDxcOperationResult** result) = 0;
};

struct IDxcContainerBuilder : Extends<IUnknown> {
  static constexpr Guid kId = guid("334b1f50-2292-4b35-99a1-25588d8c17fe");
  virtual Outcome HLSL2X_COM_CALL load(IDxcBlob* container) = 0;
  virtual Outcome HLSL2X_COM_CALL addPart(uint32_t kind, IDxcBlob* contents) = 0;
  virtual Outcome HLSL2X_COM_CALL removePart(uint32_t kind) = 0;
  virtual Outcome HLSL2X_COM_CALL serialise(IDxcOperationResult** result) = 0;
};

struct IDxcContainerReflection : Extends<IUnknown> {
  static constexpr Guid kId = guid("d2c21b26-8350-4bdc-976a-331ce6f4c54c");
  virtual Outcome HLSL2X_COM_CALL load(IDxcBlob* container) = 0;
  virtual Outcome HLSL2X_COM_CALL getPartCount(uint32_t* count) = 0;
  virtual Outcome HLSL2X_COM_CALL getPartKind(uint32_t index, uint32_t* kind) = 0;
  virtual Outcome HLSL2X_COM_CALL getPartContents(uint32_t index, IDxcBlob** contents) = 0;
  virtual Outcome HLSL2X_COM_CALL findPart(uint32_t kind, uint32_t* index) = 0;
  virtual Outcome HLSL2X_COM_CALL getPartReflection(uint32_t index, const Guid& id, void** reflection) = 0;
};

struct IDxcVersionInfo : Extends<IUnknown> {
  static constexpr Guid kId = guid("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e");
  virtual Outcome HLSL2X_COM_CALL getVersion(uint32_t* major, uint32_t* minor) = 0;
  virtual Outcome HLSL2X_COM_CALL getFlags(uint32_t* flags) = 0;
};

struct IDxcVersionInfo2 : Extends<IDxcVersionInfo> {
  static constexpr Guid kId = guid("fb6904c4-42f0-4b62-9c46-983af7da7c83");
  virtual Outcome HLSL2X_COM_CALL getCommit(uint32_t* count, char** hash) = 0;
};

struct IDxcVersionInfo3 : Extends<IUnknown> {
  static constexpr Guid kId = guid("5e13e843-9d25-473c-9ad2-03b2d0b44b1e");
  virtual Outcome HLSL2X_COM_CALL getVersionText(char** text) = 0;
};

}  // namespace hlsl2x::dxcompiler
