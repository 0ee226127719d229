#include "target/text_buffer.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace hlsl2x::target {
namespace {

constexpr unsigned kIndentWidth = 4;
/// Deeper blocks are not indented further, so that the text grows no faster than the shader.
constexpr unsigned kMaxIndent = 32;

/// The words of a comment's line, without markers and without an ending that would continue it on the next.
llvm::StringRef commentText(llvm::StringRef line) {
  line = line.trim();
  if (line.consume_back("*/")) line = line.rtrim('*');
  if (line.consume_front("//"))
    line = line.ltrim("/!<");
  else if (line.consume_front("/*") || line.starts_with("*"))
    line = line.ltrim("*!<");
  line.consume_front(" ");
  do {
    line = line.rtrim();
  } while (line.consume_back("\\") || line.consume_back("?\?/"));
  return line;
}

bool isWordCharacter(char character) { return llvm::isAlnum(character) || character == '_'; }

bool endsInNumber(llvm::StringRef text) {
  while (text.size() > 1 && isWordCharacter(text.end()[-2])) text = text.drop_back();
  return llvm::isDigit(text.back());
}

bool wouldJoin(llvm::StringRef text, char right) {
  const char left = text.back();
  // To C++, `0xFE+1` is one malformed number.
  if (llvm::toLower(left) == 'e' && (right == '+' || right == '-')) return endsInNumber(text);
  if (isWordCharacter(left)) return isWordCharacter(right);
  if (left == '/') return right == '*' || right == '/';
  if (left == '>') return right == '=';
  return left == right && llvm::StringRef("+-&|").contains(left);
}

/// The length of the string literal that the text starts with.
size_t quotedLength(llvm::StringRef text) {
  size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

void appendTokens(llvm::StringRef line, std::string& result) {
  bool separated = true;
  while (!line.empty() && !line.starts_with("//")) {
    const char first = line.front();
    const size_t length = first == '"' ? quotedLength(line) : 1;
    if (first != ' ') {
      if (separated && !result.empty() && wouldJoin(result, first)) result += ' ';
      result += line.take_front(length);
    }
    separated = first == ' ';
    line = line.drop_front(length);
  }
}

}  // namespace

void TextBuffer::startLine() {
  if (wantsBlankLine_) endLine();
  text_.append(size_t{kIndentWidth} * std::min(depth_, kMaxIndent), ' ');
  atLineStart_ = atBlockStart_ = wantsBlankLine_ = false;
}

void TextBuffer::endLine() {
  text_ += '\n';
  ++lineCount_;
  atLineStart_ = true;
}

void TextBuffer::continueLine() {
  if (atLineStart_) return;
  if (text_.back() == ' ') text_.pop_back();
  endLine();
  startLine();
  text_.append(size_t{kIndentWidth} * 2, ' ');
}

void TextBuffer::indent() {
  ++depth_;
  atBlockStart_ = true;
}

void TextBuffer::outdent() {
  --depth_;
  wantsBlankLine_ = false;
}

void TextBuffer::openBlock() {
  *this << (atLineStart_ ? "{" : " {");
  endLine();
  indent();
}

void TextBuffer::closeBlock() {
  outdent();
  *this << '}';
}

void TextBuffer::append(TextBuffer section) {
  if (section.text_.empty()) return;
  blankLine();
  *this << section.text_;
  lineCount_ += section.lineCount_;
  atLineStart_ = true;
}

void TextBuffer::directive(llvm::StringRef text) {
  const unsigned depth = std::exchange(depth_, 0);
  *this << text;
  endLine();
  depth_ = depth;
}

void TextBuffer::comment(llvm::StringRef source) {
  std::string valid = llvm::json::isUTF8(source) ? source.str() : llvm::json::fixUTF8(source);
  std::ranges::replace(valid, '\r', '\n');
  // Unicode's other line breaks end a comment in WGSL.
  for (const llvm::StringRef mark : {"\xC2\x85", "\xE2\x80\xA8", "\xE2\x80\xA9"})
    for (size_t at = valid.find(mark); at != std::string::npos; at = valid.find(mark, at))
      std::fill_n(&valid[at], mark.size(), '\n');
  llvm::SmallVector<llvm::StringRef, 8> lines;
  llvm::StringRef(valid).split(lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (llvm::StringRef& line : lines) line = commentText(line);
  llvm::ArrayRef<llvm::StringRef> kept = llvm::ArrayRef(lines).drop_while([](llvm::StringRef s) { return s.empty(); });
  while (!kept.empty() && kept.back().empty()) kept = kept.drop_back();

  if (kept.empty() && !atLineStart_) endLine();
  for (const llvm::StringRef line : kept) {
    *this << (atLineStart_ ? "//" : "  //") << (line.empty() ? "" : " ");
    text_ += line;
    std::replace_if(text_.end() - std::ssize(line), text_.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
    endLine();
  }
}

void TextBuffer::quoted(llvm::StringRef text) {
  *this << '"';
  for (const char character : text) {
    if (character == '"' || character == '\\' || (character == '?' && text_.back() == '?'))
      *this << '\\' << character;
    else if (character == '\n')
      *this << "\\n";
    else if (character == '\t')
      *this << "\\t";
    else if (static_cast<unsigned char>(character) < ' ')
      *this << "\\0" << character / 8 << character % 8;
    else
      *this << character;
  }
  *this << '"';
}

std::string withoutWhiteSpace(llvm::StringRef source) {
  std::string result;
  result.reserve(source.size());
  for (const llvm::StringRef line : llvm::split(source, '\n')) {
    if (!line.starts_with("#")) {
      appendTokens(line, result);
      continue;
    }
    if (!result.empty() && result.back() != '\n') result += '\n';
    result += line;
    result += '\n';
  }
  return result + '\n';
}

}  // namespace hlsl2x::target
