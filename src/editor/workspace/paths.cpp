#include "editor/workspace/paths.h"

#include <algorithm>

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/Path.h>

#include "pipeline/find_sources.h"
#include "support/platform/files.h"
#include "support/windows_paths.h"

namespace hlsl2x::editor {

namespace path = llvm::sys::path;

FileRole roleOfFile(llvm::StringRef file) {
  if (fileNameOf(file) == kManifestName) return FileRole::Manifest;
  return llvm::StringSwitch<FileRole>(path::extension(file).lower())
      .Cases({".hlsl", ".fx", ".usf", ".compute", ".raytrace", ".shader", ".vsh", ".psh"}, FileRole::Shader)
      .Cases({".vert", ".tesc", ".tese", ".geom", ".frag", ".comp", ".task", ".mesh"}, FileRole::Shader)
      .Cases({".rgen", ".rint", ".rahit", ".rchit", ".rmiss", ".rcall"}, FileRole::Shader)
      .Cases({".hlsli", ".hlslh", ".hlslinc", ".fxh", ".ush", ".cginc"}, FileRole::Header)
      .Cases({".h", ".hh", ".hpp", ".inc", ".inl"}, FileRole::SharedHeader)
      .Default(FileRole::Other);
}

std::string normalPath(llvm::StringRef file, llvm::StringRef folder) {
  llvm::SmallString<256> plain(pipeline::pathIn(folder, withSlashes(file)));
  path::remove_dots(plain, /*remove_dot_dot=*/true);
  std::string normal = withSlashes(plain);
  // Editors differ in the case of a drive's letter, and some use both.
  if (platform::kHasWindowsRoots && normal.size() > 1 && normal[1] == ':') normal[0] = llvm::toUpper(normal[0]);
  return normal;
}

llvm::StringRef folderOf(llvm::StringRef file) {
  return path::has_relative_path(file) ? path::parent_path(file) : llvm::StringRef();
}

llvm::StringRef fileNameOf(llvm::StringRef file) { return file.substr(file.rfind('/') + 1); }

bool isUnder(llvm::StringRef file, llvm::StringRef folder) {
  return file.consume_front(folder.rtrim('/')) && file.starts_with("/");
}

size_t distanceBetween(llvm::StringRef from, llvm::StringRef to) {
  constexpr size_t kStepUp = 1024;
  const size_t shared = std::ranges::mismatch(from, to).in1 - from.begin();
  return from.substr(shared).count('/') * kStepUp + to.substr(shared).count('/');
}

size_t sharedEnding(llvm::StringRef first, llvm::StringRef second) {
  size_t count = 0;
  for (; !fileNameOf(first).empty() && fileNameOf(first).equals_insensitive(fileNameOf(second)); ++count) {
    first = first.drop_back(fileNameOf(first).size()).rtrim('/');
    second = second.drop_back(fileNameOf(second).size()).rtrim('/');
  }
  return count;
}

}  // namespace hlsl2x::editor
