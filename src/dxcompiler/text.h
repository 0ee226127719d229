// Text is UTF-8 inside the library. Each function throws a Failure for text that is malformed.
#pragma once

#include <algorithm>
#include <new>
#include <string>
#include <string_view>

#include <llvm/ADT/StringRef.h>

#include "dxcompiler/interfaces.h"

namespace hlsl2x::dxcompiler {

std::string narrow(const wchar_t* text);
std::wstring widen(llvm::StringRef text);

/// Empty for a code page that has none.
llvm::StringRef byteOrderMarkOf(CodePage page);

/// Without its byte order mark, which overrules `page`, and without final NULs. An unknown code page is UTF-8.
std::string decode(llvm::StringRef bytes, CodePage page);

/// A copy that the client frees.
template <typename Char>
Char* copyForCaller(const std::basic_string<Char>& text) {
  auto* copy = static_cast<Char*>(platform::allocateForCaller((text.size() + 1) * sizeof(Char)));
  if (!copy) throw std::bad_alloc();
  std::copy_n(text.c_str(), text.size() + 1, copy);
  return copy;
}

}  // namespace hlsl2x::dxcompiler
