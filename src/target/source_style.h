// What the tree does not keep of how the source was written, read back from the source's text.
#pragma once

#include <llvm/ADT/StringRef.h>

#include "ir/tree.h"
#include "support/source_manager.h"

namespace hlsl2x::target {

/// Whether a Swizzle was written with the letters of a colour.
bool isColourSwizzle(const ir::Expr& swizzle, const SourceManager& sources);

/// The digits of an integer Literal that was written in hexadecimal, or nothing.
llvm::StringRef hexadecimalDigits(const ir::Expr& literal, const SourceManager& sources);

/// Follows a statement or condition through its source, to say where the author began a new line.
class LineBreaks {
 public:
  LineBreaks() = default;
  LineBreaks(SourceRange range, const SourceManager& sources);

  /// Whether any line is still to come.
  bool remain() const { return lineEnd_ != llvm::StringRef::npos; }
  /// Whether the expression is the first thing on a line that has not been reached before.
  bool advanceTo(const ir::Expr& expr);

 private:
  llvm::StringRef text_;
  SourceLocation start_;
  size_t lineEnd_ = llvm::StringRef::npos;
};

/// What stands between a statement and the code above it.
struct Preamble {
  bool blankLine = false;
  llvm::StringRef comment;  ///< Whole `//` lines.
};

/// Follows the statements of one function down its source. Passes repeat and move statements, and give the place of one
/// to several, so a line has a preamble only the first time that it is reached.
class CommentReader {
 public:
  explicit CommentReader(const SourceManager& sources) : sources_(sources) {}

  void start(const ir::Function& function);
  Preamble advanceTo(const ir::Stmt& stmt);
  /// The `//` comment after the semicolon of the statement just reached. Of several statements that passes have made of
  /// one, it is the last's: `next` is the one that follows in the block, or null.
  llvm::StringRef takeCommentAfter(const ir::Stmt& stmt, const ir::Stmt* next);

 private:
  /// The lines of the file before that of the place; empty in a macro.
  llvm::StringRef textAbove(SourceLocation place) const;
  llvm::StringRef commentAfter(const ir::Stmt& stmt) const;

  const SourceManager& sources_;
  llvm::StringRef passed_;
  size_t functionStart_ = 0;
  const char* lastComment_ = nullptr;
};

}  // namespace hlsl2x::target
