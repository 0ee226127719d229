#pragma once

#include <cstdint>
#include <vector>

#include "syntax/tree_builder.h"

namespace hlsl2x::syntax {

/// All that the parser knows after the first declarations of a unit. It points into no file, and depends only on their
/// tokens, the comments at them, whether a comment follows the last, and the language's version.
struct ParsedPrefix {
  uint32_t tokenCount = 0;
  std::vector<const Decl*> declarations;
  std::vector<Report> warnings;
  Arena::Snapshot tree;
  Scopes::Snapshot scopes;
  TreeBuilder::Notes notes;
  std::vector<IdentifierTable::Meaning> meanings;

  /// For a unit that starts with the same tokens.
  bool hasSameComments(const SourceManager& sources) const;
};

}  // namespace hlsl2x::syntax
