#pragma once

#include <optional>
#include <string>

#include "support/diagnostics.h"
#include "syntax/token.h"
#include "syntax/tree.h"

namespace hlsl2x::syntax {

/// Makes `literal` the Integer or Float that a Number or CharacterLiteral spells, or reports why not and leaves it.
void readNumber(const Token& token, Expr& literal, Diagnostics& diagnostics);

/// The text between the quotes, with its escapes decoded.
std::string unquote(llvm::StringRef literal);
/// A string literal that holds the text.
std::string quote(llvm::StringRef text);

}  // namespace hlsl2x::syntax
