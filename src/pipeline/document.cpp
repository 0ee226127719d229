#include "pipeline/document.h"

#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Casting.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace hlsl2x::pipeline {
namespace {

namespace yaml = llvm::yaml;

constexpr unsigned kMaxDepth = 16;

/// Just past the string whose quote is at `start`.
size_t endOfString(llvm::StringRef text, size_t start) {
  size_t at = start + 1;
  while (at < text.size() && text[at] != text[start]) at += text[start] == '"' && text[at] == '\\' ? 2 : 1;
  return at + 1;
}

/// Just past the word at `start`. A comment may touch a number, true, false or null, but in any other word without
/// quotes, as in src/*.hlsl, a slash is part of the word.
size_t endOfWord(llvm::StringRef text, size_t start) {
  const llvm::StringRef rest = text.substr(start);
  const llvm::StringRef head = rest.take_while([](char c) { return llvm::isAlnum(c) || c == '.' || c == '-'; });
  const bool isNumber = llvm::any_of(head, llvm::isDigit) && head.ltrim("-.0123456789").empty();
  if (llvm::is_contained({"true", "false", "null"}, head) || isNumber) return start + head.size();
  return text.find_first_of(" \t\r\n,]}\"", start + 1);
}

/// With spaces in their place, so that every offset stays as it was.
std::string withoutComments(llvm::StringRef text) {
  std::string blanked = text.str();
  for (size_t at = 0; at < text.size();) {
    const llvm::StringRef rest = text.substr(at);
    size_t length = 0;
    if (rest.starts_with("//") || rest.starts_with("#")) {
      length = std::min(rest.find('\n'), rest.size());
    } else if (rest.starts_with("/*")) {
      const size_t close = rest.find("*/", 2);
      if (close == llvm::StringRef::npos) manifestError({at, 2}, "this comment is not closed");
      length = close + 2;
    } else if (rest[0] == '"' || rest[0] == '\'') {
      at = endOfString(text, at);
    } else {
      at = llvm::isSpace(rest[0]) || llvm::StringRef("{}[],:").contains(rest[0]) ? at + 1 : endOfWord(text, at);
    }
    for (; length > 0; --length) blanked[at++] = ' ';
  }
  return blanked;
}

/// `word` has no quotes.
void checkWord(llvm::StringRef word, TextRange range) {
  const auto startsWith = [&](auto... marks) { return (word.starts_with(marks) || ...); };
  if (startsWith("\u2018", "\u201C")) manifestError(range, "invalid JSON: a string needs plain double quotes");
  if (startsWith("\u00A0")) manifestError(range, "invalid JSON: this is a non-breaking space");
}

/// By JSON's rules. YAML's would take "out\a" as a bell, and break surrogate pairs.
std::string unquote(llvm::StringRef quoted, TextRange range) {
  if (!llvm::json::isUTF8(quoted)) manifestError(range, "this string is not UTF-8; save the manifest as UTF-8");
  const std::optional<llvm::json::Value> value = llvm::expectedToOptional(llvm::json::parse(quoted));
  if (!value) manifestError(range, R"(invalid JSON: in a string, write a backslash as \\ and a tab as \t)");
  const llvm::StringRef text = value->getAsString().value_or("");
  if (text.contains('\0')) manifestError(range, "a string may not hold a NUL");
  return text.str();
}

bool isNull(const yaml::Node* node) {
  const auto* scalar = llvm::dyn_cast_if_present<yaml::ScalarNode>(node);
  return scalar && scalar->getRawValue().rtrim() == "null";
}

class DocumentReader {
 public:
  explicit DocumentReader(llvm::StringRef text) : text_(text) { sources_.setDiagHandler(keepFirstError, this); }

  Node read() {
    yaml::Stream stream(text_, sources_);
    yaml::document_iterator document = stream.begin();
    Node root = convert(document->getRoot(), 0);
    const bool hasMore = ++document != stream.end();
    checkSyntax();
    if (hasMore) manifestError({text_.size()}, "text follows the end of the manifest");
    return root;
  }

 private:
  static void keepFirstError(const llvm::SMDiagnostic& error, void* context) {
    auto& reader = *static_cast<DocumentReader*>(context);
    if (!reader.error_)
      reader.error_ = {{reader.offsetOf(error.getLoc())}, "invalid JSON: " + error.getMessage().str()};
  }

  void checkSyntax() const {
    if (error_) throw ManifestError(*error_);
  }

  size_t offsetOf(llvm::SMLoc place) const {
    return std::clamp(place.getPointer(), text_.begin(), text_.end(), std::less<>()) - text_.begin();
  }

  /// The parser places a list or an object at its first token.
  size_t bracketBefore(size_t offset) const {
    const llvm::StringRef before = text_.take_front(offset).rtrim();
    return before.ends_with("[") || before.ends_with("{") ? before.size() - 1 : offset;
  }

  Node convert(yaml::Node* parsed, unsigned depth) {
    checkSyntax();
    if (!parsed) manifestError({text_.size()}, "invalid JSON: the text ends too soon");
    Node node{.range = {offsetOf(parsed->getSourceRange().Start)}};
    if (llvm::isa<yaml::SequenceNode, yaml::MappingNode>(parsed)) node.range.offset = bracketBefore(node.range.offset);
    if (depth > kMaxDepth) manifestError(node.range, "nesting is deeper than the limit of " + llvm::Twine(kMaxDepth));

    if (auto* scalar = llvm::dyn_cast<yaml::ScalarNode>(parsed)) {
      const llvm::StringRef raw = scalar->getRawValue();
      node.range.length = raw.size();
      checkWord(raw, node.range);
      llvm::SmallString<64> storage;
      node.text = raw.starts_with('"') ? unquote(raw, node.range) : scalar->getValue(storage).str();
    } else if (auto* list = llvm::dyn_cast<yaml::SequenceNode>(parsed)) {
      node.kind = Node::Kind::List;
      for (yaml::Node& item : *list) {
        if (!isNull(&item)) node.items.push_back(convert(&item, depth + 1));
      }
    } else if (auto* object = llvm::dyn_cast<yaml::MappingNode>(parsed)) {
      node.kind = Node::Kind::Object;
      addMembers(*object, node, depth + 1);
    } else {
      manifestError(node.range, "invalid JSON: a value is missing");
    }
    checkSyntax();
    return node;
  }

  void addMembers(yaml::MappingNode& object, Node& node, unsigned depth) {
    llvm::StringSet<> keys;
    for (yaml::KeyValueNode& member : object) {
      const Node key = convert(member.getKey(), depth);
      if (key.kind != Node::Kind::Scalar) manifestError(key.range, "invalid JSON: a key must be a string");
      if (!keys.insert(key.text).second) manifestError(key.range, "the key '" + key.text + "' is given twice");
      if (isNull(member.getValue())) continue;
      Node& value = node.items.emplace_back(convert(member.getValue(), depth));
      value.key = key.text;
      value.keyRange = key.range;
    }
  }

  llvm::StringRef text_;
  llvm::SourceMgr sources_;
  std::optional<ManifestError> error_;
};

}  // namespace

void manifestError(TextRange range, const llvm::Twine& message) { throw ManifestError{range, message.str()}; }

Node parseDocument(llvm::StringRef text) {
  const std::string json = withoutComments(text);
  if (llvm::StringRef(json).trim().empty()) manifestError({}, "the manifest is empty");
  return DocumentReader(json).read();
}

}  // namespace hlsl2x::pipeline
