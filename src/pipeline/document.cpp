#include "pipeline/document.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/JSON.h>

#include "support/c_locale.h"

namespace hlsl2x::pipeline {
namespace {

constexpr unsigned kMaxDepth = 16;
constexpr llvm::StringLiteral kSpaces = " \t\r\n";

/// Reads the brackets, commas and colons. LLVM's parser, which keeps no positions, reads each value between them.
class DocumentReader {
 public:
  explicit DocumentReader(llvm::StringRef text) : text_(text), rest_(text.ltrim(kSpaces)) {}

  Node read() {
    Node root = readValue(0);
    if (!rest_.empty()) refuse("the end of the manifest");
    return root;
  }

 private:
  TextRange here(size_t length = 0) const { return {text_.size() - rest_.size(), length}; }
  void skip(size_t length) { rest_ = rest_.substr(length).ltrim(kSpaces); }

  bool take(char mark) {
    const bool isNext = rest_.starts_with(mark);
    if (isNext) skip(1);
    return isNext;
  }

  [[noreturn]] void refuse(const llvm::Twine& expected) const {
    const auto startsWith = [&](auto... marks) { return (rest_.starts_with(marks) || ...); };
    const char* cause = rest_.empty()                         ? ", but the text ends"
                        : startsWith("//", "/*", "#")         ? "; JSON has no comments"
                        : startsWith("'", "\u2018", "\u201C") ? "; a string needs plain double quotes"
                        : startsWith("\u00A0")                ? ", not a non-breaking space"
                                                              : "";
    manifestError(here(), "invalid JSON: expected " + expected + cause);
  }

  Node readValue(unsigned depth) {
    if (depth > kMaxDepth) manifestError(here(), "nesting is deeper than the limit of " + llvm::Twine(kMaxDepth));
    const TextRange start = here();
    if (take('[')) return readItems({Node::Kind::List, start}, ']', depth);
    if (take('{')) return readItems({Node::Kind::Object, start}, '}', depth);
    return rest_.starts_with('"') ? readString() : readWord();
  }

  Node readItems(Node node, char closing, unsigned depth) {
    llvm::StringSet<> keys;
    while (!take(closing)) {
      const Node key = node.kind == Node::Kind::Object ? readKey(keys) : Node();
      Node& item = node.items.emplace_back(readValue(depth + 1));
      item.key = key.text;
      item.keyRange = key.range;
      if (!take(',') && !rest_.starts_with(closing)) refuse("',' or '" + llvm::Twine(closing) + "'");
    }
    return node;
  }

  Node readKey(llvm::StringSet<>& earlier) {
    if (!rest_.starts_with('"')) refuse("a key in double quotes");
    Node key = readString();
    if (!earlier.insert(key.text).second) manifestError(key.range, "the key '" + key.text + "' is given twice");
    if (!take(':')) refuse("':'");
    return key;
  }

  Node readString() {
    size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"' && rest_[end] != '\n') end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size() || rest_[end] != '"') manifestError(here(), "invalid JSON: this string is not closed");
    const llvm::StringRef quoted = rest_.take_front(end + 1);
    Node node{.range = here(quoted.size())};
    if (!llvm::json::isUTF8(quoted)) manifestError(node.range, "this string is not UTF-8; save the manifest as UTF-8");
    const std::optional<llvm::json::Value> value = llvm::expectedToOptional(llvm::json::parse(quoted));
    if (!value) manifestError(node.range, R"(invalid JSON: in a string, write a backslash as \\ and a tab as \t)");
    node.text = value->getAsString().value_or("");
    if (llvm::is_contained(node.text, '\0')) manifestError(node.range, "a string may not hold a NUL");
    skip(quoted.size());
    return node;
  }

  Node readWord() {
    const llvm::StringRef word =
        rest_.take_while([](char c) { return llvm::isAlnum(c) || c == '.' || c == '-' || c == '+'; });
    const Node node{.range = here(word.size()), .text = word.str()};
    if (word == "null") manifestError(node.range, "nothing in a manifest may be null; leave it out");
    if (!llvm::expectedToOptional(llvm::json::parse(word))) refuse(word.empty() ? "a value" : "text in double quotes");
    skip(word.size());
    return node;
  }

  llvm::StringRef text_, rest_;
  CLocale locale_;
};

}  // namespace

void manifestError(TextRange range, const llvm::Twine& message) { throw ManifestError{range, message.str()}; }

Node parseDocument(llvm::StringRef text) { return DocumentReader(text).read(); }

}  // namespace hlsl2x::pipeline
