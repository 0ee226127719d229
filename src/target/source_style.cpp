#include "target/source_style.h"

#include <utility>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::target {
namespace {

/// Generated code may be one long line, which is not worth searching again for each of its statements.
constexpr size_t kLongestLine = 256;

llvm::StringRef wordAt(SourceLocation place, const SourceManager& sources) {
  uint32_t offset = 0;
  return place ? sources.textFrom(place, offset).take_while(llvm::isAlnum) : "";
}

}  // namespace

bool isColourSwizzle(const ir::Expr& swizzle, const SourceManager& sources) {
  const llvm::StringRef word = wordAt(swizzle.range.end, sources);
  return word.size() == swizzle.type->columns && word.find_first_not_of("rgba") == llvm::StringRef::npos;
}

llvm::StringRef hexadecimalDigits(const ir::Expr& literal, const SourceManager& sources) {
  const llvm::StringRef digits = wordAt(literal.range.begin, sources).rtrim("uUlL");
  uint64_t value = 0;
  const bool isNegative = ir::isSigned(literal.type->scalar) && literal.value.asInt() < 0;
  const bool matches = digits.starts_with("0x") && !digits.getAsInteger(0, value) && value == literal.value.bits;
  return matches && !isNegative && digits.size() <= 2 + ir::bitWidth(literal.type->scalar) / 4 ? digits : "";
}

LineBreaks::LineBreaks(SourceRange range, const SourceManager& sources) : start_(range.begin) {
  if (!range.begin || range.end.id <= range.begin.id) return;
  uint32_t offset = 0;
  const llvm::StringRef rest = sources.textFrom(range.begin, offset);
  const size_t length = range.end.id - range.begin.id;
  if (length >= rest.size()) return;
  text_ = rest.take_front(length);
  lineEnd_ = text_.find('\n');
}

bool LineBreaks::advanceTo(const ir::Expr& expr) {
  const size_t at = expr.range.begin.id - start_.id;
  if (at <= lineEnd_ || at > text_.size()) return false;
  lineEnd_ = text_.find('\n', at);
  return llvm::none_of(text_.take_front(at).rsplit('\n').second, [](char c) { return llvm::isAlnum(c) || c == ')'; });
}

void CommentReader::start(const ir::Function& function) {
  passed_ = textAbove(function.range.begin);
  functionStart_ = passed_.size();
  lastComment_ = nullptr;
}

Preamble CommentReader::advanceTo(const ir::Stmt& stmt) {
  const llvm::StringRef above = textAbove(stmt.range.begin);
  if (above.data() != passed_.data() || above.size() <= passed_.size()) return {};
  const llvm::StringRef between = above.drop_front(std::exchange(passed_, above).size());
  for (size_t end = between.size();;) {
    const size_t start = between.rfind('\n', end - 1) + 1;
    if (start == 0) return {false, between.drop_front(end)};  // The previous statement's line.
    const llvm::StringRef line = between.slice(start, end).drop_while(llvm::isSpace);
    if (!line.starts_with("//")) return {line.empty(), between.drop_front(end)};
    end = start;
  }
}

llvm::StringRef CommentReader::takeCommentAfter(const ir::Stmt& stmt, const ir::Stmt* next) {
  const llvm::StringRef comment = commentAfter(stmt);
  if (comment.empty() || (next && commentAfter(*next).data() == comment.data())) return {};
  return std::exchange(lastComment_, comment.data()) == comment.data() ? "" : comment;
}

llvm::StringRef CommentReader::commentAfter(const ir::Stmt& stmt) const {
  // A function that a pass has made lies all on the line that first needed it.
  if (!stmt.range.end || passed_.size() == functionStart_) return {};
  uint32_t offset = 0;
  const llvm::StringRef rest = sources_.textFrom(stmt.range.end, offset);
  if (rest.empty() || rest.data() - offset != passed_.data() || offset < passed_.size()) return {};
  const size_t semicolon = rest.take_front(kLongestLine).split('\n').first.find(';');
  if (semicolon == llvm::StringRef::npos) return {};
  const llvm::StringRef after = rest.drop_front(semicolon + 1).drop_while([](char c) { return c == ' ' || c == '\t'; });
  return after.starts_with("//") ? after.split('\n').first : llvm::StringRef();
}

llvm::StringRef CommentReader::textAbove(SourceLocation place) const {
  uint32_t offset = 0;
  const llvm::StringRef rest = place ? sources_.textFrom(place, offset) : "";
  if (rest.empty()) return {};
  const llvm::StringRef before(rest.data() - offset, offset);
  const llvm::StringRef near = before.take_back(kLongestLine);
  const size_t lineEnd = near.rfind('\n');
  if (lineEnd == llvm::StringRef::npos) return before.take_front(0);
  return before.drop_back(near.size() - lineEnd - 1);
}

}  // namespace hlsl2x::target
