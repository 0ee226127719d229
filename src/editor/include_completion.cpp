#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

#include "editor/completion.h"
#include "editor/lexed_file.h"
#include "support/windows_paths.h"

namespace hlsl2x::editor {
namespace {

namespace path = llvm::sys::path;

/// Engines give their headers many endings, so only those that are surely not source are left out.
bool mayBeSource(llvm::StringRef name) {
  constexpr llvm::StringLiteral kOthers[] = {".cpp", ".c",   ".cs",   ".rs",  ".py",   ".json",
                                             ".md",  ".txt", ".meta", ".spv", ".dxil", ".cso",
                                             ".png", ".jpg", ".dds",  ".exe", ".dll",  ".vcxproj"};
  return llvm::none_of(kOthers, [&](llvm::StringRef ending) { return name.ends_with_insensitive(ending); });
}

}  // namespace

std::optional<Completions> completeInclude(Files& files, const Shader& shader, const SourceFile& file,
                                           uint32_t offset) {
  llvm::StringRef line = file.text().slice(LexedFile(file).startOfLine(offset), offset);
  for (const llvm::StringRef part : {"#", "include"})
    if (line = line.ltrim(); !line.consume_front(part)) return std::nullopt;
  line = line.ltrim();
  if ((!line.consume_front("\"") && !line.consume_front("<")) || line.find_first_of("\">") != llvm::StringRef::npos)
    return std::nullopt;

  const std::string typed = withSlashes(line);
  const std::string inner = typed.substr(0, typed.rfind('/') + 1);
  Completions completions{{static_cast<uint32_t>(offset - (typed.size() - inner.size())), offset}};
  llvm::StringSet<> seen;
  const auto add = [&](llvm::StringRef name, bool isFolder) {
    if (!name.starts_with(".") && (isFolder || mayBeSource(name)) && seen.insert(name).second)
      completions.items.push_back(
          {name.str() + (isFolder ? "/" : ""), isFolder ? SymbolKind::Folder : SymbolKind::File});
  };

  std::vector<std::string> roots = {path::parent_path(file.path()).str(), path::parent_path(shader.path).str()};
  llvm::append_range(roots, shader.options.language.includeFolders);
  if (path::has_root_path(inner)) roots = {""};
  for (const std::string& root : roots) {
    const std::string folder = root.empty() ? inner : root + "/" + inner;
    std::vector<std::string> places = behindVirtualFolders(folder, shader.virtualFolders);
    places.insert(places.begin(), folder);
    for (const std::string& place : places)
      for (const Files::Entry& entry : files.list(place))
        if (place + entry.name != file.path()) add(entry.name, entry.isFolder);
  }
  for (const VirtualFolder& folder : shader.virtualFolders)
    if (llvm::StringRef rest = folder.name; rest.consume_front(inner) && !rest.empty())
      add(rest.take_front(rest.find('/', 1)), true);
  return completions;
}

}  // namespace hlsl2x::editor
