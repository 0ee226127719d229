#include <llvm/ADT/STLExtras.h>

#include "editor/lexed_file.h"
#include "editor/outline.h"

namespace hlsl2x::editor {
namespace {

using syntax::Directive;

class Folder {
 public:
  explicit Folder(const SourceFile& file) : lexed_(file) {}

  std::vector<Fold> run() {
    uint32_t previousEnd = 0;
    for (const LexedToken& token : lexed_.tokens()) {
      if (token.flags & syntax::kAfterComment) foldComments(previousEnd, token.offset);
      previousEnd = LexedFile::spanOf(token).end;
      if ((token.flags & syntax::kStartsLine) || token.is(TokenKind::EndOfFile)) foldIncludes(token);
      if (token.is(TokenKind::DirectiveStart)) foldDirective(token);
      if (token.is(TokenKind::LeftBrace)) braces_.push_back(token.offset);
      if (token.is(TokenKind::RightBrace) && !braces_.empty())
        foldUpTo(braces_.pop_back_val(), token.offset, Fold::Kind::Code);
    }
    llvm::sort(folds_, [](const Fold& left, const Fold& right) {
      return std::tie(left.span, left.kind) < std::tie(right.span, right.kind);
    });
    return std::move(folds_);
  }

 private:
  void add(uint32_t begin, uint32_t end, Fold::Kind kind) {
    if (begin < end && lexed_.text().slice(begin, end).contains('\n')) folds_.push_back({{begin, end}, kind});
  }

  /// The closer's line stays in view.
  void foldUpTo(uint32_t opener, uint32_t closer, Fold::Kind kind) {
    const size_t lineEnd = lexed_.text().slice(opener, closer).rfind('\n');
    if (lineEnd != llvm::StringRef::npos) add(opener, opener + lineEnd, kind);
  }

  void foldDirective(const LexedToken& hash) {
    const Directive directive = hash.directive();
    if (isOneOf(directive, Directive::If, Directive::IfDefined, Directive::IfNotDefined, Directive::ElseIf,
                Directive::Else) &&
        hash.link != 0)
      foldUpTo(hash.offset, lexed_.tokens()[hash.link].offset, Fold::Kind::Region);
    const llvm::StringRef pragma = directive == Directive::Pragma ? lexed_.textOf((&hash)[2]) : "";
    if (pragma == "region") regions_.push_back(hash.offset);
    if (pragma == "endregion" && !regions_.empty()) add(regions_.pop_back_val(), hash.offset, Fold::Kind::Region);
  }

  void foldIncludes(const LexedToken& first) {
    if (first.is(TokenKind::DirectiveStart) && first.directive() == Directive::Include) {
      includes_ = {includes_ ? includes_->begin : first.offset, first.offset};
    } else if (includes_) {
      add(includes_->begin, includes_->end, Fold::Kind::Includes);
      includes_.reset();
    }
  }

  /// In the gap between two tokens: each block comment, and each run of line comments that have lines to themselves.
  void foldComments(uint32_t begin, uint32_t end) {
    const llvm::StringRef text = lexed_.text().take_front(end);
    for (size_t at = text.find('/', begin); at != llvm::StringRef::npos; at = text.find('/', at)) {
      const size_t first = at;
      if (text.substr(at).starts_with("/*")) {
        at = std::min(text.find("*/", at + 2), text.size() - 2) + 2;
      } else {
        const bool standsAlone = begin == 0 || text.slice(begin, at).contains('\n');
        do at = std::min(text.find('\n', at + 1), text.size());
        while (standsAlone && text.substr(at + 1).ltrim(" \t").starts_with("//"));
      }
      add(first, at, Fold::Kind::Comment);
      begin = at;
    }
  }

  LexedFile lexed_;
  std::vector<Fold> folds_;
  llvm::SmallVector<uint32_t> braces_, regions_;
  std::optional<Span> includes_;
};

}  // namespace

std::vector<Fold> findFolds(const SourceFile& file) { return Folder(file).run(); }

}  // namespace hlsl2x::editor
