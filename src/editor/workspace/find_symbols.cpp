#include "editor/workspace/find_symbols.h"

#include <algorithm>
#include <tuple>

#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::editor {

std::optional<unsigned> matchName(llvm::StringRef typed, llvm::StringRef name) {
  size_t matched = 0;
  for (const char letter : name)
    matched += matched < typed.size() && llvm::toLower(letter) == llvm::toLower(typed[matched]);
  if (matched != typed.size()) return std::nullopt;
  if (name.starts_with_insensitive(typed)) return name.size() == typed.size() ? 0 : 1;
  return name.contains_insensitive(typed) ? 2 : 3;
}

std::vector<WorkspaceSymbol> findSymbols(Catalogue& catalogue, llvm::StringRef query, size_t limit) {
  llvm::StringRef container;
  if (query.contains("::")) std::tie(container, query) = query.rsplit("::");
  struct Match {
    std::tuple<unsigned, size_t, size_t> rank;
    const std::string* path;
    const DeclaredName* symbol;
  };
  std::vector<Match> matches;
  catalogue.forEachSummary([&](const std::string& path, const Summary& summary) {
    for (const DeclaredName& symbol : summary.symbols) {
      const std::optional<unsigned> fit = matchName(query, symbol.name);
      if (fit && matchName(container, symbol.container))
        matches.push_back({{*fit, symbol.name.size(), matches.size()}, &path, &symbol});
    }
  });
  const auto end = matches.begin() + static_cast<ptrdiff_t>(std::min(limit, matches.size()));
  std::ranges::partial_sort(matches, end, {}, &Match::rank);
  std::vector<WorkspaceSymbol> symbols;
  for (auto match = matches.begin(); match != end; ++match) symbols.push_back({*match->path, *match->symbol});
  return symbols;
}

}  // namespace hlsl2x::editor
