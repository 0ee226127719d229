#include "editor/macros.h"

#include "editor/builtins.h"
#include "syntax/preprocessor.h"

namespace hlsl2x::editor {
namespace {

using syntax::TokenKind;

/// More than this is no longer read at a glance.
constexpr size_t kMostShownBytes = 1500;

/// False once the text is full.
bool append(std::string& text, llvm::StringRef token, uint8_t flags) {
  const bool fits = text.size() + token.size() <= kMostShownBytes;
  if (!text.empty() && (!fits || (flags & syntax::kAfterSpace))) text += ' ';
  text += fits ? token : "...";
  return fits;
}

}  // namespace

std::string spell(const syntax::Macro& macro) {
  std::string text = "#define";
  for (const syntax::LexedToken* at = macro.name; !at->is(TokenKind::EndOfLine); ++at)
    if (!append(text, macro.origin.textOf(*at), at->flags)) break;
  return text;
}

std::optional<Signature> signatureOf(const syntax::Macro& macro) {
  if (macro.kind != syntax::Macro::Kind::Function) return std::nullopt;
  std::vector<std::string> parameters;
  for (const syntax::LexedToken* at = macro.name + 2; !at->is(TokenKind::RightParen); ++at) {
    if (parameters.empty() || at->is(TokenKind::Comma)) parameters.emplace_back();
    if (!at->is(TokenKind::Comma)) parameters.back() += macro.origin.textOf(*at);
  }
  return makeSignature(macro.origin.textOf(*macro.name).str(), parameters, spell(macro));
}

std::string spellExpansion(const Run& run, const syntax::Editing::MacroEvent& use, SourceLocation last) {
  // In another macro's argument, the expansion comes after the first part of that macro's body.
  constexpr size_t kMostTokensBefore = 4096;
  const auto belongs = [&](const syntax::Token& token) {
    const uint32_t place = run.sources().outsideMacros(token.location).id;
    return !token.is(TokenKind::EndOfFile) && place >= use.location.id && place <= last.id;
  };
  const llvm::ArrayRef<syntax::Token> tokens = run.editing.tokens;
  std::string text;
  for (const syntax::Token& token :
       tokens.slice(std::min<size_t>(use.before, tokens.size())).take_front(kMostTokensBefore).drop_until(belongs))
    if (!belongs(token) || !append(text, token.spelling(), token.flags)) break;
  return text;
}

}  // namespace hlsl2x::editor
