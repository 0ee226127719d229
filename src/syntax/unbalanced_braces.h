#pragma once

#include <vector>

#include "support/diagnostics.h"
#include "support/source_manager.h"
#include "syntax/token.h"

namespace hlsl2x::syntax {

/// A missing or extra brace makes all that follows it look wrong. If the tokens have one, this replaces the parser's
/// reports from there on by one error, at the line that the indentation points to.
///
/// `tokens` end with EndOfFile. The parser's reports start at `firstReport`.
void explainUnbalancedBraces(const Token* tokens, const SourceManager& sources, Diagnostics& diagnostics,
                             size_t firstReport);

/// For an editor, before parsing: reports the same mistakes, and adds or removes their braces. Gives whether it did.
bool balanceBraces(std::vector<Token>& tokens, const SourceManager& sources, Diagnostics& diagnostics);

}  // namespace hlsl2x::syntax
