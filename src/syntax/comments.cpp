#include "syntax/comments.h"

#include <algorithm>

namespace hlsl2x::syntax {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

llvm::StringRef withoutLastBlanks(llvm::StringRef text) {
  while (!text.empty() && isBlank(text.back())) text = text.drop_back();
  return text;
}

Digest surroundingsOf(CommentPlace place, const SourceManager& sources) {
  const auto of = [&](SourceLocation location) {
    const FilePlace written = sources.writtenAt(location);
    if (!written.file || sources.outsideMacros(location) != location) return Digest{};
    return chain(written.file->digest(), {written.offset, 0});
  };
  return place.semicolon ? chain(of(place.start), of(place.semicolon)) : of(place.start);
}

}  // namespace

llvm::StringRef commentAbove(llvm::StringRef text) {
  text = withoutLastBlanks(text);
  if (!text.consume_back("\n")) return {};
  text = withoutLastBlanks(text);
  const auto takeLastLine = [](llvm::StringRef& rest) {
    const size_t lineStart = rest.rfind('\n') + 1;
    const llvm::StringRef line = rest.substr(lineStart).drop_while(isBlank);
    rest = rest.take_front(std::max<size_t>(lineStart, 1) - 1);
    return line;
  };
  llvm::StringRef rest = text;
  llvm::StringRef line = takeLastLine(rest);
  const char* start = text.end();
  if (line.starts_with("//")) {
    for (; line.starts_with("//"); line = takeLastLine(rest)) start = line.begin();
  } else if (line.consume_back("*/")) {
    while (!rest.empty() && !line.contains("/*") && !line.contains("*/")) line = takeLastLine(rest);
    if (line.starts_with("/*") && !line.contains("*/")) start = line.begin();
  }
  return text.substr(start - text.begin());
}

llvm::StringRef commentBeside(llvm::StringRef text) {
  text = text.drop_while(isBlank);
  if (text.starts_with("//")) return withoutLastBlanks(text.take_front(text.find('\n')));
  const size_t close = text.starts_with("/*") ? text.find("*/", 2) : llvm::StringRef::npos;
  return close == llvm::StringRef::npos ? llvm::StringRef() : text.take_front(close + 2);
}

llvm::StringRef commentAt(CommentPlace place, const SourceManager& sources) {
  uint32_t offset = 0;
  if (place.start) {
    const llvm::StringRef rest = sources.textFrom(place.start, offset);
    if (const llvm::StringRef above = commentAbove({rest.data() - offset, offset}); !above.empty()) return above;
  }
  return place.semicolon ? commentBeside(sources.textFrom(place.semicolon, offset).substr(1)) : llvm::StringRef();
}

FoundComment::FoundComment(CommentPlace where, llvm::StringRef found, const SourceManager& sources)
    : place(where), text(found), surroundings_(surroundingsOf(where, sources)) {}

bool FoundComment::isFoundIn(const SourceManager& sources) const {
  return surroundingsOf(place, sources) == surroundings_ || commentAt(place, sources) == text;
}

}  // namespace hlsl2x::syntax
