#include "driver/words.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include "driver/setting_value.h"
#include "hlsl2x/dxc.h"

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
    if (posix && !inWord && c == '#') return;
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool canBeEscaped = next == '"' || (posix && (!quote || next == '\\' || next == '$' || next == '`'));
    if (c == '\\' && next && quote != '\'' && canBeEscaped)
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

const char* faultInText(const SourceFile& file) {
  switch (file.fault()) {
    case SourceFile::Fault::TooLarge: return "it is larger than the limit of 64 MB";
    case SourceFile::Fault::BadUtf16: return "it starts as UTF-16 does, but is not valid UTF-16";
    case SourceFile::Fault::None: break;
  }
  return file.text().contains('\0') ? "it holds a NUL; UTF-16 text needs a byte-order mark" : nullptr;
}

std::string readTextFile(const std::string& path) {
  const auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!buffer) usageError("cannot read '" + path + "': " + buffer.getError().message());
  const SourceFile file(path, (*buffer)->getBuffer().str());
  if (const char* fault = faultInText(file)) usageError("cannot read '" + path + "': " + fault);
  return file.text().str();
}

void splitShellWords(llvm::StringRef line, std::vector<std::string>& words) { splitWords(line, true, words); }

std::vector<std::string> expandResponseFiles(std::span<const std::string> words) {
  std::vector<std::string> expanded;
  unsigned filesRead = 0;
  expand(words, filesRead, expanded);
  return expanded;
}

}  // namespace hlsl2x::driver

std::string hlsl2x::joinShellWords(std::span<const std::string> words) {
  const auto quote = [](llvm::StringRef word) {
    const auto isPlain = [](char c) { return llvm::isAlnum(c) || llvm::StringRef("_-+=.,:/").contains(c); };
    if (!word.empty() && llvm::all_of(word, isPlain)) return word.str();
    return "'" + llvm::join(llvm::split(word, '\''), R"('\'')") + "'";
  };
  return llvm::join(llvm::map_range(words, quote), " ");
}
