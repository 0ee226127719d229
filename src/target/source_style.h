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

/// What stands between a statement and the code above it.
struct Preamble {
  bool blankLine = false;
  llvm::StringRef comment;  ///< Whole `//` lines.
};

/// Follows the statements of one function down its source. Passes repeat and move statements, and give the place of one
/// to several, so a line has a preamble only the first time that it is reached.
class PreambleReader {
 public:
  explicit PreambleReader(const SourceManager& sources) : sources_(sources) {}

  void start(const ir::Function& function) { passed_ = textAbove(function.range.begin); }
  Preamble advanceTo(const ir::Stmt& stmt);

 private:
  /// The lines of the file before that of the place; empty in a macro.
  llvm::StringRef textAbove(SourceLocation place) const;

  const SourceManager& sources_;
  llvm::StringRef passed_;
};

}  // namespace hlsl2x::target
