// JSON-RPC between the editor and the server.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/LSP/Protocol.h>
#include <llvm/Support/LSP/Transport.h>
#include <llvm/Support/raw_ostream.h>

namespace hlsl2x::lsp {

namespace json = llvm::json;
using llvm::lsp::ErrorCode;

/// Thrown to answer a request with an error.
struct RequestError {
  ErrorCode code;
  std::string message;
};

/// A request or, if it has no id, a notification.
struct Message {
  std::string method;
  std::optional<json::Value> id;
  json::Value params = nullptr;
};

/// Where LLVM's own input would lose every message after one with a wrong length, this one finds the next header.
std::unique_ptr<llvm::lsp::JSONTransportInput> inputFrom(std::FILE* stream);

/// One thread reads, and any may write.
class Connection {
 public:
  Connection(std::unique_ptr<llvm::lsp::JSONTransportInput> input, llvm::raw_ostream& output)
      : input_(*input), transport_(std::move(input), output) {}

  /// None at the end of the input. It answers what is malformed, and passes over that and the editor's own answers.
  /// JSONTransport::run would stop at the former, and hides the ids that cancellation needs.
  std::optional<Message> read();

  void reply(const json::Value& id, json::Value result);
  void refuse(const json::Value& id, const RequestError& error);
  void notify(llvm::StringRef method, json::Value params);
  /// A request whose answer does not matter.
  void ask(llvm::StringRef method, json::Value params = nullptr);
  void log(const std::string& message);

 private:
  llvm::lsp::JSONTransportInput& input_;
  llvm::lsp::JSONTransport transport_;
  std::mutex mutex_;
  int64_t lastId_ = 0;
};

/// A string that owns its text, in which bytes that are not UTF-8 are replaced.
json::Value jsonText(llvm::StringRef text);

/// The value at a path of keys such as "textDocument.uri". Null if it is absent or null.
const json::Value* findMember(const json::Value& object, llvm::StringRef path);

template <typename T>
std::optional<T> optionalMember(const json::Value& object, llvm::StringRef path) {
  const json::Value* value = findMember(object, path);
  if (!value) return std::nullopt;
  T result{};
  json::Path::Root root;
  if (!fromJSON(*value, result, root))
    throw RequestError{ErrorCode::InvalidParams, "'" + path.str() + "' is malformed"};
  return result;
}

template <typename T>
T member(const json::Value& object, llvm::StringRef path) {
  std::optional<T> value = optionalMember<T>(object, path);
  if (!value) throw RequestError{ErrorCode::InvalidParams, "'" + path.str() + "' is missing"};
  return *std::move(value);
}

}  // namespace hlsl2x::lsp
