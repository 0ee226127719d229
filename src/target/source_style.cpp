#include "target/source_style.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace hlsl2x::target {
namespace {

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

Preamble PreambleReader::advanceTo(const ir::Stmt& stmt) {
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

llvm::StringRef PreambleReader::textAbove(SourceLocation place) const {
  uint32_t offset = 0;
  const llvm::StringRef rest = place ? sources_.textFrom(place, offset) : "";
  if (rest.empty()) return {};
  // Generated code may be one long line, which is not worth searching again for each of its statements.
  constexpr size_t kLongestLine = 256;
  const llvm::StringRef before(rest.data() - offset, offset);
  const llvm::StringRef near = before.take_back(kLongestLine);
  const size_t lineEnd = near.rfind('\n');
  if (lineEnd == llvm::StringRef::npos) return before.take_front(0);
  return before.drop_back(near.size() - lineEnd - 1);
}

}  // namespace hlsl2x::target
