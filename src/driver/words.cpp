#include "driver/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/setting_value.h"
#include "support/file_cache.h"

namespace hlsl2x::driver {
namespace {

constexpr unsigned kMaxResponseFiles = 100;

/// LLVM's tokenisers would serve, but its GNU one takes a backslash as an escape even between single quotes, and
/// linking either adds the registration of LLVM's own options to every start-up.
void splitWords(llvm::StringRef line, bool posix, std::vector<std::string>& words) {
  bool inWord = false;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at], next = at + 1 < line.size() ? line[at + 1] : '\0';
    if (!quote && llvm::isSpace(c)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool isEscape = c == '\\' && next && quote != '\'' && (next == '"' || (posix && (!quote || next == '\\')));
    if (isEscape)
      words.back() += line[++at];
    else if (quote ? c == quote : (c == '"' || (posix && c == '\'')))
      quote = quote ? 0 : c;
    else
      words.back() += c;
  }
  if (quote) usageError("a quotation mark is not closed in: " + line.trim());
}

void expand(std::span<const std::string> words, unsigned& filesRead, std::vector<std::string>& expanded) {
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      expanded.push_back(word);
      continue;
    }
    if (++filesRead > kMaxResponseFiles)
      usageError("more than " + llvm::Twine(kMaxResponseFiles) + " response files; does '" + word + "' name itself?");
    const std::string text = readTextFile(word.substr(1));
    std::vector<std::string> inner;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (!line.ltrim().starts_with("#")) splitWords(line, false, inner);
    }
    expand(inner, filesRead, expanded);
  }
}

}  // namespace

std::string readTextFile(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) usageError("cannot read '" + path + "': " + buffer.getError().message());
  std::optional<std::string> text = decodeText((*buffer)->getBuffer());
  if (!text) usageError("'" + path + "' starts as UTF-16 does, but is not valid UTF-16");
  return std::move(*text);
}

void splitShellWords(llvm::StringRef line, std::vector<std::string>& words) { splitWords(line, true, words); }

std::vector<std::string> expandResponseFiles(std::span<const std::string> words) {
  std::vector<std::string> expanded;
  unsigned filesRead = 0;
  expand(words, filesRead, expanded);
  return expanded;
}

}  // namespace hlsl2x::driver
