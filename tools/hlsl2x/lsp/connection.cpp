#include "connection.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "support/file_cache.h"

namespace hlsl2x::lsp {
namespace {

/// Room for the largest source with each of its bytes escaped.
constexpr uint64_t kMaxMessageBytes = uint64_t{kMaxFileSize} * 8;
constexpr int kMaxNesting = 200;

class StreamInput final : public llvm::lsp::JSONTransportInput {
 public:
  explicit StreamInput(std::FILE* stream) : stream_(stream) {}

  bool hasError() const override { return std::ferror(stream_) != 0; }
  bool isEndOfInput() const override { return std::feof(stream_) != 0; }
  llvm::LogicalResult readDelimitedMessage(std::string& /*body*/) override { return llvm::failure(); }

  llvm::LogicalResult readStandardMessage(std::string& body) override {
    constexpr llvm::StringLiteral kHeader = "content-length:";
    std::optional<uint64_t> length;
    for (std::string line; readLine(line);) {
      const llvm::StringRef text = llvm::StringRef(line).trim();
      if (text.empty() && length) return readBody(*length, body);
      // What is left of a message that was longer than it said stands before the header, on its line.
      const size_t header = text.rfind_insensitive(kHeader);
      uint64_t number = 0;
      if (header != llvm::StringRef::npos && !text.substr(header + kHeader.size()).trim().getAsInteger(10, number) &&
          number <= kMaxMessageBytes)
        length = number;
    }
    return llvm::failure();
  }

 private:
  /// Only the end of a long line is kept.
  bool readLine(std::string& line) {
    constexpr size_t kKept = 128;
    line.clear();
    for (int byte = 0; (byte = std::getc(stream_)) != '\n';) {
      if (byte == EOF) return false;
      if (line.size() == 2 * kKept) line.erase(0, kKept);
      line += static_cast<char>(byte);
    }
    return true;
  }

  llvm::LogicalResult readBody(uint64_t length, std::string& body) {
    constexpr uint64_t kBlock = 1 << 20;
    for (body.clear(); body.size() < length;) {
      const size_t filled = body.size(), wanted = std::min(length - filled, kBlock);
      body.resize(filled + wanted);
      if (std::fread(&body[filled], 1, wanted, stream_) != wanted) return llvm::failure();
    }
    return llvm::success();
  }

  std::FILE* stream_;
};

/// LLVM's parser recurses without a limit.
bool nestsTooDeeply(llvm::StringRef text) {
  int depth = 0;
  bool isInString = false;
  for (size_t at = 0; at < text.size() && depth <= kMaxNesting; ++at) {
    const char c = text[at];
    if (c == '"') isInString = !isInString;
    if (isInString)
      at += c == '\\';
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > kMaxNesting;
}

json::Value parse(std::string text) {
  if (nestsTooDeeply(text))
    throw RequestError{ErrorCode::ParseError, "nesting is deeper than the limit of " + std::to_string(kMaxNesting)};
  // To refuse an edit for one byte would leave the document out of step for good.
  if (!json::isUTF8(text)) text = json::fixUTF8(text);
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) throw RequestError{ErrorCode::ParseError, llvm::toString(value.takeError())};
  return *std::move(value);
}

}  // namespace

std::unique_ptr<llvm::lsp::JSONTransportInput> inputFrom(std::FILE* stream) {
  return std::make_unique<StreamInput>(stream);
}

std::optional<Message> Connection::read() {
  while (!input_.isEndOfInput() && !input_.hasError()) {
    std::string text;
    if (input_.readMessage(text).failed()) continue;
    Message message;
    try {
      json::Value value = parse(std::move(text));
      json::Object* object = value.getAsObject();
      if (!object) throw RequestError{ErrorCode::InvalidRequest, "a message must be an object"};
      if (const json::Value* id = findMember(value, "id")) message.id = *id;
      const std::optional<llvm::StringRef> method = object->getString("method");
      if (!method && (object->get("result") || object->get("error"))) continue;
      if (!method) throw RequestError{ErrorCode::InvalidRequest, "a message needs a 'method'"};
      message.method = *method;
      if (json::Value* params = object->get("params")) message.params = std::move(*params);
      return message;
    } catch (const RequestError& error) {
      refuse(message.id.value_or(nullptr), error);
    }
  }
  return std::nullopt;
}

void Connection::reply(const json::Value& id, json::Value result) {
  const std::lock_guard lock(mutex_);
  transport_.reply(id, std::move(result));
}

void Connection::refuse(const json::Value& id, const RequestError& error) {
  const std::lock_guard lock(mutex_);
  transport_.reply(id, llvm::make_error<llvm::lsp::LSPError>(json::fixUTF8(error.message), error.code));
}

void Connection::notify(llvm::StringRef method, json::Value params) {
  const std::lock_guard lock(mutex_);
  transport_.notify(method, std::move(params));
}

void Connection::ask(llvm::StringRef method, json::Value params) {
  const std::lock_guard lock(mutex_);
  transport_.call(method, std::move(params), ++lastId_);
}

void Connection::log(const std::string& message) {
  notify("window/logMessage",
         json::Object{{"type", static_cast<int>(llvm::lsp::MessageType::Error)}, {"message", jsonText(message)}});
}

json::Value jsonText(llvm::StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

const json::Value* findMember(const json::Value& object, llvm::StringRef path) {
  const json::Value* value = &object;
  for (const llvm::StringRef key : llvm::split(path, '.')) {
    const json::Object* members = value->getAsObject();
    value = members ? members->get(key) : nullptr;
    if (!value || value->getAsNull()) return nullptr;
  }
  return value;
}

}  // namespace hlsl2x::lsp
