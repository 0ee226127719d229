#include "support/windows_paths.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "support/platform/files.h"

namespace hlsl2x {

std::string withSlashes(llvm::StringRef path) {
  return llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows);
}

std::optional<std::string> faultInRoot(llvm::StringRef path) {
  const bool hasDrive =
      path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':' && (path[2] == '\\' || path[2] == '/');
  if ((!hasDrive && !path.starts_with(R"(\\)")) || platform::kHasWindowsRoots) return std::nullopt;
  return "'" + path.str() + "' starts at a Windows " + (hasDrive ? "drive" : "server") +
         ", which this system does not have; give a relative path";
}

}  // namespace hlsl2x
