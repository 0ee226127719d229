#pragma once

#include <memory>
#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/interfaces.h"
#include "dxcompiler/object.h"

namespace hlsl2x::dxcompiler {

/// Keeps a blob's bytes alive. Null for those that the client has pinned.
using Owner = std::shared_ptr<const void>;

/// With a code page, its byte order mark is left out, and text that ends in a NUL is an IDxcBlobText.
Ref<IDxcBlobEncoding> viewBlob(llvm::StringRef bytes, std::optional<CodePage> page, Owner owner);
Ref<IDxcBlobEncoding> ownBlob(std::string bytes, std::optional<CodePage> page = {});
/// `part` lies within `whole`.
Ref<IDxcBlobEncoding> sliceOf(IDxcBlob& whole, llvm::StringRef part);
/// Adds a NUL to text in UTF-8 or wide characters that lacks one.
Ref<IDxcBlobEncoding> terminatedBlob(std::string bytes, CodePage page);
Ref<IDxcBlobUtf8> utf8Blob(std::string text);
Ref<IDxcBlobWide> wideBlob(llvm::StringRef text);
Ref<IStream> streamOf(IDxcBlob& blob);

// These take what a client has passed, and throw a Failure if it is null.
llvm::StringRef bytesOf(const void* data, size_t size);
llvm::StringRef bytesOf(const Buffer* buffer);
llvm::StringRef bytesOf(IDxcBlob* blob);
/// As UTF-8.
std::string textOf(IDxcBlob* blob);

}  // namespace hlsl2x::dxcompiler
