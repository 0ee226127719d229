#include "driver/words.h"

#include <llvm/ADT/StringExtras.h>

#include "driver/setting_value.h"
#include "hlsl2x/dxc.h"
#include "support/windows_paths.h"

namespace hlsl2x::driver {
namespace {

constexpr unsigned kMaxResponseFiles = 100;

/// Adds what the backslashes at the start of `text` stand for, and returns how many characters that took.
size_t takeWindowsBackslashes(llvm::StringRef text, std::string& word) {
  const size_t count = text.size() - text.ltrim('\\').size();
  const bool isBeforeQuote = text.substr(count).starts_with('"');
  word.append(isBeforeQuote ? count / 2 : count, '\\');
  if (!isBeforeQuote || count % 2 == 0) return count;
  word += '"';
  return count + 1;
}

size_t takePosixBackslash(llvm::StringRef text, char quote, std::string& word) {
  const llvm::StringRef escapable = quote == '\'' ? "" : quote ? "\"\\$`" : "\"\\$`' \t#!&()*,;<=>?[]^{|}~@:%";
  const bool escapes = text.size() > 1 && escapable.contains(text[1]);
  word += text[escapes ? 1 : 0];
  return escapes ? 2 : 1;
}

/// What a word processor or a web page leaves in a command that is copied from it. `rest` is outside quotes.
void refuseLookAlikes(llvm::StringRef rest, bool startsWord) {
  const auto startsWith = [&](auto... marks) { return (rest.starts_with(marks) || ...); };
  const auto refuse = [&](const char* what) { usageError(llvm::Twine(what) + " at: " + rest.trim()); };
  if (startsWith("\u00A0")) refuse("a non-breaking space does not separate words; type a plain one");
  if (!startsWord) return;
  if (startsWith("\u2013", "\u2014", "\u2212")) refuse("a flag needs a plain '-', not the dash");
  if (startsWith("\u2018", "\u201C")) refuse("a word needs plain quotation marks, not those");
  if (startsWith("\\") && rest.rtrim().size() == 1) usageError("a backslash does not continue a line here");
}

/// LLVM's tokenisers would serve, but its GNU one takes a backslash as an escape even between single quotes, and
/// linking either adds the registration of LLVM's own options to every start-up.
void splitWords(llvm::StringRef line, bool posix, std::vector<std::string>& words) {
  bool inWord = false;
  char quote = 0;
  for (size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (!quote && llvm::isSpace(c)) {
      inWord = false;
      continue;
    }
    if (posix && !inWord && c == '#') return;
    if (!quote && (c == '\\' || !llvm::isASCII(c))) refuseLookAlikes(line.substr(at), !inWord);
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (c == '\\')
      at += (posix ? takePosixBackslash(line.substr(at), quote, words.back())
                   : takeWindowsBackslashes(line.substr(at), words.back())) -
            1;
    else if (!posix && quote && line.substr(at).starts_with(R"("")"))
      words.back() += line[at++];
    else if (quote ? c == quote : (c == '"' || (posix && c == '\'')))
      quote = quote ? 0 : c;
    else
      words.back() += c;
  }
  if (quote) usageError("a quotation mark is not closed in: " + line.trim());
}

void expand(std::span<const std::string> words, std::vector<std::string>& filesRead,
            std::vector<std::string>& expanded) {
  for (const std::string& word : words) {
    if (!word.starts_with('@')) {
      expanded.push_back(word);
      continue;
    }
    filesRead.push_back(nativePath(word.substr(1)));
    if (filesRead.size() > kMaxResponseFiles)
      usageError("more than " + llvm::Twine(kMaxResponseFiles) + " response files; does '" + word + "' name itself?");
    const std::string text = readTextFile(filesRead.back());
    std::vector<std::string> inner;
    for (const llvm::StringRef line : llvm::split(text, '\n')) {
      if (!line.ltrim().starts_with("#")) splitWords(line, false, inner);
    }
    expand(inner, filesRead, expanded);
  }
}

}  // namespace

std::optional<std::string> faultInText(const SourceFile& file) {
  switch (file.fault()) {
    case SourceFile::Fault::TooLarge: return "it is larger than the limit of 64 MB";
    case SourceFile::Fault::BadUtf16: return "it starts as UTF-16 does, but is not valid UTF-16";
    case SourceFile::Fault::Unreadable: return file.error().message();
    case SourceFile::Fault::None: break;
  }
  if (file.text().contains('\0')) return "it holds a NUL; UTF-16 text needs a byte-order mark";
  return std::nullopt;
}

std::string readTextFile(const std::string& path) {
  const std::unique_ptr<SourceFile> file = path == "-" ? SourceFile::readStandardInput() : SourceFile::read(path, path);
  if (const std::optional<std::string> fault = faultInText(*file)) usageError("cannot read '" + path + "': " + *fault);
  return file->text().str();
}

std::string nativePath(llvm::StringRef path) {
  if (const std::optional<std::string> fault = faultInRoot(path)) usageError(*fault);
  return withSlashes(path);
}

void splitShellWords(llvm::StringRef line, std::vector<std::string>& words) { splitWords(line, true, words); }

std::vector<std::string> expandResponseFiles(std::span<const std::string> words, std::vector<std::string>& filesRead) {
  std::vector<std::string> expanded;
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
