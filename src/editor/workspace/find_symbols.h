#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "editor/workspace/catalogue.h"

namespace hlsl2x::editor {

/// How well a name fits what the user has typed, in any letter case. Less is better: the whole name, its start, a part
/// of it, and then letters of it in order. None if it does not fit.
std::optional<unsigned> matchName(llvm::StringRef typed, llvm::StringRef name);

struct WorkspaceSymbol {
  std::string path;
  DeclaredName symbol;
};

/// The declarations that fit best, at most `limit`. The query may name a container, as in "Light::colour".
std::vector<WorkspaceSymbol> findSymbols(Catalogue& catalogue, llvm::StringRef query, size_t limit);

}  // namespace hlsl2x::editor
