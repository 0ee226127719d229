#pragma once

#include <concepts>
#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::target {

/// Source text under construction. A line is indented when its first text arrives.
class TextBuffer {
 public:
  TextBuffer& operator<<(llvm::StringRef text) {
    if (atLineStart_) startLine();
    text_.append(text.data(), text.size());
    return *this;
  }
  TextBuffer& operator<<(char character) { return *this << llvm::StringRef(&character, 1); }
  template <std::integral Integer>
  TextBuffer& operator<<(Integer number) {
    return *this << std::to_string(number);
  }

  void endLine();
  /// Goes on with the statement on the next line, indented further.
  void continueLine();
  /// Asks for an empty line before the next one. Repeats, and those at either end of a block, are dropped.
  void blankLine() { wantsBlankLine_ = !atBlockStart_; }
  void indent();
  void outdent();
  /// Ends the line with a brace, and indents.
  void openBlock();
  /// Outdents and writes the brace, but leaves the line open for `;` or ` else`.
  void closeBlock();

  /// Adds the whole lines of another buffer, after an empty line.
  void append(TextBuffer section);

  /// A preprocessor line, which is never indented.
  void directive(llvm::StringRef text);
  /// Writes a comment of the source, which has its markers still, as `//` lines that nothing in it can escape from.
  void comment(llvm::StringRef source);
  /// Writes the user's text as a string literal that nothing in it can escape from.
  void quoted(llvm::StringRef text);

  /// How many lines have ended, counting an empty one that is asked for.
  unsigned lineCount() const { return lineCount_ + (wantsBlankLine_ ? 1 : 0); }
  std::string take() { return std::move(text_); }

 private:
  void startLine();

  std::string text_;
  unsigned depth_ = 0;
  unsigned lineCount_ = 0;
  bool atLineStart_ = true;
  bool atBlockStart_ = true;
  bool wantsBlankLine_ = false;
};

/// Drops comments, and all white space that does not separate tokens or end a directive.
std::string withoutWhiteSpace(llvm::StringRef source);

}  // namespace hlsl2x::target
