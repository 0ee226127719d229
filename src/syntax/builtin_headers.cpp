#include "syntax/builtin_headers.h"

#include <llvm/Support/Path.h>

namespace hlsl2x::syntax {
namespace {

struct Header {
  llvm::StringLiteral name, text;
};

// The build makes a row of each file in headers/.
constexpr Header kHeaders[] = {
#include "builtin_headers.inc"
};

}  // namespace

llvm::StringRef builtinHeader(llvm::StringRef name) {
  const std::string portable = llvm::sys::path::convert_to_slash(name, llvm::sys::path::Style::windows);
  for (const Header& header : kHeaders)
    if (header.name == portable) return header.text;
  return {};
}

}  // namespace hlsl2x::syntax
