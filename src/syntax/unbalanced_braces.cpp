#include "syntax/unbalanced_braces.h"

#include <optional>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "syntax/identifier.h"
#include "syntax/messages.h"

namespace hlsl2x::syntax {
namespace {

using enum TokenKind;

HLSL2X_ERROR(MissingBrace, "syntax", "expected '}' after '{0}'");
HLSL2X_ERROR(ExtraBrace, "syntax", "this '}' has no '{' to match; remove it, or add the '{' above");

bool isName(const Token& token) {
  return token.is(ValueName) || token.is(TypeName) || token.is(Constructor) || token.is(SemanticName) ||
         (token.is(Word) && token.identifier->keyword == 0);
}

/// A line may start with one of these at the indentation of the braces around it.
bool startsLabel(const Token& token) { return token.spelling() == "case" || token.spelling() == "default"; }

struct Mistake {
  const Token* at;      ///< The extra `}`, or the token before which one is missing.
  const Token* opener;  ///< For a missing one.
  /// If nothing is indented under the opener, the next line. A brace that has just been typed belongs before that.
  const Token* unindented = nullptr;
};

class BraceMatcher {
 public:
  BraceMatcher(const Token* tokens, const SourceManager& sources) : tokens_(tokens), sources_(sources) {}

  std::optional<Mistake> findMistake() {
    const Token* at = tokens_;
    for (; !at->is(EndOfFile); ++at) {
      if (at == tokens_ || (at->flags & kStartsLine)) startLine(at);
      if (at->is(LeftParen)) parentheses_.push_back({at, line_});
      if (at->is(RightParen) && !parentheses_.empty()) {
        lastParenthesis_ = parentheses_.back();
        parentheses_.pop_back();
      }
      if (at->is(LeftBrace)) open(at);
      if (at->is(Semicolon) && blocks_.empty()) soundEnd_ = at;
      if (!at->is(RightBrace)) continue;
      if (blocks_.empty()) return Mistake{earlyCloser_ ? earlyCloser_ : at, nullptr};
      close(at);
    }
    if (blocks_.empty()) return std::nullopt;
    return missing_.value_or(missingBefore(at));
  }

  /// Where a '}' is missing, the end of the declaration before the one that lacks it, or null.
  const Token* soundEnd() const { return soundEnd_; }

 private:
  struct Line {
    const Token* first = nullptr;
    Position position;
  };

  struct Parenthesis {
    const Token* token = nullptr;
    Line line;
  };

  struct Block {
    const Token* opener;
    Position head;  ///< The start of the statement or declaration that it belongs to.
    bool isCode;
    std::optional<bool> isIndented;  ///< Whether its first line is, which a namespace's often is not.
    const Token* firstLine = nullptr;
  };

  Mistake missingBefore(const Token* at) const {
    const Block& block = blocks_.back();
    const bool isNamespace = block.opener - tokens_ >= 2 && block.opener[-2].spelling() == "namespace";
    // After a `)` that closes nothing, the last list of parameters may lie before the block.
    return {std::max(at, block.opener + 1), block.opener,
            block.isIndented == false && !isNamespace ? block.firstLine : nullptr};
  }

  /// Notes the first line that stands outside a block which is still open, or inside one that is closed.
  void startLine(const Token* first) {
    line_ = {first, sources_.positionOf(first->location)};
    const uint32_t column = line_.position.column;
    if (closedHead_.file == line_.position.file && column > closedHead_.column && first != tokens_ &&
        first[-1].is(RightBrace) && !first->is(RightBrace) && !earlyCloser_)
      earlyCloser_ = first - 1;
    if (blocks_.empty() || blocks_.back().head.file != line_.position.file) return;
    Block& block = blocks_.back();
    if (!block.firstLine) block.firstLine = first;
    if (!block.isIndented) block.isIndented = column > block.head.column || startsLabel(*first);
    const bool mayAlign = !*block.isIndented || startsLabel(*first) || first->is(RightBrace);
    if (!missing_ && (column < block.head.column || (column == block.head.column && !mayAlign)))
      missing_ = missingBefore(first);
  }

  void open(const Token* brace) {
    const bool hasSemantic = brace - tokens_ >= 3 && (brace[-2].is(Colon) || brace[-2].is(BindingColon));
    const bool followsParentheses =
        brace != tokens_ && brace[hasSemantic ? -3 : -1].is(RightParen) && lastParenthesis_.token;
    const Line& head = followsParentheses ? lastParenthesis_.line : line_;
    const Token* list = lastParenthesis_.token;
    const bool isFunction = followsParentheses && list - tokens_ >= 2 && isName(list[-1]) &&
                            (isName(list[-2]) || list[-2].is(TemplateClose));
    const bool isInCode = !blocks_.empty() && blocks_.back().isCode;
    if (isFunction && isInCode && !missing_)
      missing_ = missingBefore(head.first > blocks_.back().opener ? head.first : list - 2);
    blocks_.push_back({brace, head.position, isFunction || isInCode});
  }

  void close(const Token* brace) {
    closedHead_ = blocks_.back().head;
    const bool wasCode = blocks_.back().isCode;
    blocks_.pop_back();
    if (blocks_.empty()) soundEnd_ = brace;
    if (line_.first != brace || closedHead_.file != line_.position.file) return;
    const uint32_t column = line_.position.column;
    if (column > closedHead_.column && !earlyCloser_) earlyCloser_ = brace;
    // Where a declaration ends as it began, what looked wrong in it was only its layout.
    if (column != closedHead_.column || (!blocks_.empty() && blocks_.back().isCode)) return;
    if (missing_ && (blocks_.empty() || (wasCode && blocks_.back().opener < missing_->opener))) missing_.reset();
    if (earlyCloser_ && column == 1) earlyCloser_ = nullptr;
  }

  const Token* tokens_;
  const SourceManager& sources_;
  Line line_;
  std::vector<Block> blocks_;
  std::vector<Parenthesis> parentheses_;
  Parenthesis lastParenthesis_;
  std::optional<Mistake> missing_;
  Position closedHead_;
  const Token* earlyCloser_ = nullptr;  ///< A `}` that the indentation does not call for.
  const Token* soundEnd_ = nullptr;
};

void reportMistake(const Mistake& mistake, Diagnostics& diagnostics) {
  if (!mistake.opener) {
    diagnostics.report(mistake.at->location, ExtraBrace);
    return;
  }
  const Token& last = mistake.at[-1];
  Report& report = mistake.at->is(EndOfFile) ? diagnostics.report(last.location, diag::ExpectedAtEnd, "'}'")
                                             : diagnostics.report(last.location, MissingBrace, last.spelling());
  report.note(mistake.opener->location, diag::ToMatch, "{");
}

bool isBalanced(const std::vector<Token>& tokens) {
  size_t depth = 0;
  for (const Token& token : tokens) {
    if (token.is(LeftBrace)) ++depth;
    if (token.is(RightBrace) && depth-- == 0) return false;
  }
  return depth == 0;
}

}  // namespace

bool balanceBraces(std::vector<Token>& tokens, const SourceManager& sources, Diagnostics& diagnostics) {
  // Each costs a pass over the tokens. The parser deals with any more.
  constexpr unsigned kMostMended = 8;
  unsigned mended = 0;
  for (; mended < kMostMended && diagnostics.errorCount() < kMostMended * kMostMended && !isBalanced(tokens);
       ++mended) {
    std::optional<Mistake> mistake = BraceMatcher(tokens.data(), sources).findMistake();
    if (!mistake) break;
    if (mistake->unindented) mistake->at = mistake->unindented;
    reportMistake(*mistake, diagnostics);
    const auto at = tokens.begin() + (mistake->at - tokens.data());
    if (mistake->opener) {
      Token brace{RightBrace, 0, 1, at[-1].location};
      brace.text = "}";
      tokens.insert(at, brace);
    } else {
      tokens.erase(at);
    }
  }
  return mended != 0;
}

void explainUnbalancedBraces(const Token* tokens, const SourceManager& sources, Diagnostics& diagnostics,
                             size_t firstReport) {
  BraceMatcher matcher(tokens, sources);
  const std::optional<Mistake> mistake = matcher.findMistake();
  if (!mistake) return;

  llvm::DenseMap<uint32_t, const Token*> earlierTokens;
  for (const Token* at = tokens; at + 1 < mistake->at; ++at) earlierTokens[at->location.id] = at;
  const std::vector<Report> reports = diagnostics.reportsFrom(firstReport);
  diagnostics.rewind(firstReport);
  for (const Report& report : reports) {
    const Token* token = earlierTokens.lookup(report.range.begin.id);
    if (!token) continue;
    diagnostics.add(report);
    // Earlier in the same declaration the parser knows better, as when it expects a '{'.
    const bool isUnrelated = mistake->opener && matcher.soundEnd() && token <= matcher.soundEnd();
    if (report.kind->level == Level::Error && !isUnrelated) return;
  }

  reportMistake(*mistake, diagnostics);
}

}  // namespace hlsl2x::syntax
