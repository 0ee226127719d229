#include "editor/workspace/summary.h"

#include <algorithm>
#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "editor/workspace/paths.h"
#include "support/one_of.h"
#include "support/windows_paths.h"
#include "syntax/lexer.h"

namespace hlsl2x::editor {
namespace {

using syntax::Directive;
using syntax::LexedToken;
using enum syntax::TokenKind;

/// Follows the declarations outside functions, one token at a time.
class DeclarationReader {
 public:
  DeclarationReader(llvm::StringRef text, Summary& summary) : text_(text), summary_(summary) {}

  /// Each branch of an `#if` starts from the same state, since each may open the same brace.
  void takeDirective(Directive directive) {
    if (isOneOf(directive, Directive::If, Directive::IfDefined, Directive::IfNotDefined)) atIf_.push_back(state_);
    if (atIf_.empty()) return;
    if (isOneOf(directive, Directive::ElseIf, Directive::Else)) state_ = atIf_.back();
    if (directive == Directive::EndIf) atIf_.pop_back();
  }

  void take(const LexedToken& token, const LexedToken& next) {
    const bool opens = token.is(LeftParen) || token.is(LeftBracket) || token.is(LeftBrace);
    const bool closes = token.is(RightParen) || token.is(RightBracket) || token.is(RightBrace);
    if (state_.skipped != 0) {
      state_.skipped += opens - closes;
      if (state_.skipped == 0 && token.is(RightBrace)) state_.declaration = {};
    } else if (token.is(Word)) {
      takeWord(token, next);
    } else if (token.is(LeftBrace) && state_.declaration.opens && state_.depth < kMaxDepth) {
      scopes_.push_back({*state_.declaration.opens, state_.declaration.name, state_.scope});
      state_ = {.scope = scopes_.size() - 1, .depth = state_.depth + 1};
    } else if (opens) {
      state_.skipped = 1;
    } else if (token.is(RightBrace) && state_.depth != 0) {
      state_ = {.scope = scopes_[state_.scope].parent, .depth = state_.depth - 1};
    } else {
      takePunctuation(token);
    }
  }

 private:
  static constexpr unsigned kMaxDepth = 64;

  struct Scope {
    SymbolKind kind;
    llvm::StringRef name;
    size_t parent;
  };
  struct Declaration {
    std::optional<SymbolKind> opens;  ///< The kind of scope that a brace would now open.
    llvm::StringRef name;
    unsigned angles = 0;
    bool hasType = false, isTypedef = false, isNamed = false, isFunction = false;
  };
  struct State {
    size_t scope = 0;
    unsigned depth = 0;
    int skipped = 0;  ///< How many brackets of a body, a list or an attribute are open.
    Declaration declaration;
  };

  void takePunctuation(const LexedToken& token) {
    Declaration& declaration = state_.declaration;
    if (token.is(Semicolon)) declaration = {};
    if (token.is(Less) && !declaration.isNamed) ++declaration.angles;
    if (token.is(Greater) && declaration.angles != 0) --declaration.angles;
    if (token.is(ShiftRight)) declaration.angles -= std::min(declaration.angles, 2U);
    if (token.is(Comma) && !declaration.isFunction && !declaration.opens) declaration.isNamed = false;
    if (token.is(Colon) && declaration.isFunction) summary_.hasEntryPoint = true;
  }

  void takeWord(const LexedToken& token, const LexedToken& next) {
    Declaration& declaration = state_.declaration;
    const llvm::StringRef word = text_.substr(token.offset, token.length);
    if (declaration.angles != 0) return;
    const auto opens = llvm::StringSwitch<std::optional<SymbolKind>>(word)
                           .Cases({"struct", "class", "interface"}, SymbolKind::Struct)
                           .Cases({"cbuffer", "tbuffer"}, SymbolKind::Buffer)
                           .Case("enum", SymbolKind::Enum)
                           .Case("namespace", SymbolKind::Namespace)
                           .Default(std::nullopt);
    if (opens) {
      if (declaration.opens != SymbolKind::Enum) declaration = {.opens = opens};
    } else if (word == "typedef") {
      declaration.isTypedef = true;
    } else if (!declaration.isNamed) {
      if (const std::optional<SymbolKind> kind = kindDeclaredBefore(next)) {
        summary_.symbols.push_back({word.str(), scopes_[state_.scope].name.str(), *kind, token.offset});
        declaration.name = word;
        declaration.isNamed = true;
        declaration.isFunction = next.is(LeftParen);
        summary_.hasEntryPoint |= declaration.isFunction && word == "main";
      } else if (!next.is(LeftBrace)) {
        declaration.opens.reset();
      }
      // A word before a parenthesis that has no type is a macro, which may stand for a whole declaration.
      declaration.hasType |= !next.is(LeftParen);
    }
  }

  std::optional<SymbolKind> kindDeclaredBefore(const LexedToken& next) const {
    const Declaration& declaration = state_.declaration;
    const SymbolKind scope = scopes_[state_.scope].kind;
    if (scope == SymbolKind::Enum) return SymbolKind::Enumerator;
    if (declaration.opens) return next.is(LeftBrace) || next.is(Colon) ? declaration.opens : std::nullopt;
    if (!declaration.hasType) return std::nullopt;
    if (next.is(LeftParen)) return scope == SymbolKind::Struct ? SymbolKind::Method : SymbolKind::Function;
    if (!isOneOf(next.kind, Semicolon, Comma, Equal, Colon, LeftBracket)) return std::nullopt;
    if (declaration.isTypedef) return SymbolKind::Typedef;
    return scope == SymbolKind::Struct ? SymbolKind::Field : SymbolKind::Global;
  }

  llvm::StringRef text_;
  Summary& summary_;
  std::vector<Scope> scopes_ = {{SymbolKind::Namespace, "", 0}};
  State state_;
  std::vector<State> atIf_;
};

}  // namespace

bool Summary::mayMention(llvm::StringRef word) const {
  return std::ranges::binary_search(words, syntax::hashName(word));
}

Summary summaryOf(const SourceFile& file) {
  Summary summary;
  const std::vector<LexedToken>& tokens = syntax::tokensOf(file);
  const auto textOf = [&](const LexedToken& token) { return file.text().substr(token.offset, token.length); };
  DeclarationReader reader(file.text(), summary);
  std::optional<Directive> within;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const LexedToken &token = tokens[index], &next = tokens[index + 1];
    if (token.is(Word)) summary.words.push_back(token.link);
    if (token.is(StringLiteral) || token.is(HeaderName)) {
      const llvm::StringRef content = textOf(token).drop_front().drop_back();
      summary.words.push_back(syntax::hashName(content));
      // A macro that stands for a file's name is there to be included.
      if (token.is(HeaderName) || (within == Directive::Define && roleOfFile(content) != FileRole::Other))
        summary.includes.push_back(withSlashes(content));
    }
    if (token.is(DirectiveStart)) {
      within = token.directive();
      if (within == Directive::Unknown && textOf(next) == "version") return {};
      if (within == Directive::Define && tokens[index + 2].is(Word))
        summary.symbols.push_back({textOf(tokens[index + 2]).str(), "", SymbolKind::Macro, tokens[index + 2].offset});
      reader.takeDirective(*within);
    } else if (token.is(EndOfLine)) {
      within.reset();
    } else if (!within) {
      reader.take(token, next);
    }
  }
  llvm::sort(summary.words);
  summary.words.erase(llvm::unique(summary.words), summary.words.end());
  summary.words.shrink_to_fit();
  summary.hasEntryPoint |= summary.mayMention("numthreads") || summary.mayMention("maxvertexcount");
  return summary;
}

}  // namespace hlsl2x::editor
