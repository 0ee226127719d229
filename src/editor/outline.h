// What an editor shows of a whole file.
#pragma once

#include <vector>

#include "editor/index.h"
#include "editor/placements.h"

namespace hlsl2x::editor {

std::vector<DocumentSymbol> findDocumentSymbols(const Index& index, FileId file);
std::vector<SemanticToken> findSemanticTokens(const Index& index, FileId file);
std::vector<InlayHint> findInlayHints(const Run& run, const Placements& placements, FileId file);

// In folds.cpp.

std::vector<Fold> findFolds(const SourceFile& file);

}  // namespace hlsl2x::editor
