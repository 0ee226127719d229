#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <ostream>
#include <string>
#include <thread>
#include <vector>

#include <llvm/Support/JSON.h>
#include <llvm/Support/raw_ostream.h>

#include "tests/support/files.h"

namespace llvm::json {
void PrintTo(const Value& value, std::ostream* stream);
}

namespace hlsl2x::test {

namespace json = llvm::json;
using Texts = std::vector<std::string>;

json::Value parseJson(llvm::StringRef text);
/// The value at a path of keys and indices, such as "items.0.label". Null if there is none.
json::Value at(const json::Value& value, llvm::StringRef path);
std::string textAt(const json::Value& value, llvm::StringRef path);
/// The string at `path` in each element of a list.
Texts textsAt(const json::Value& list, llvm::StringRef path);
/// Takes the whole messages from the start of a stream.
std::vector<json::Value> takeMessages(std::string& stream);

/// An editor with a workspace in a temporary folder, and a server on other threads. Files go by their names in that
/// folder. In a place such as "light.|colour", the text finds the first match and the bar is the cursor.
class Editor : private llvm::raw_ostream {
 public:
  explicit Editor(const std::map<std::string, std::string>& files, llvm::StringRef options = "{}",
                  llvm::StringRef capabilities = "{}");
  ~Editor() override;

  /// Each returns the diagnostics that follow, as "line: message".
  Texts open(const std::string& name);
  Texts open(const std::string& name, std::string text);
  /// Sends it as an incremental edit.
  Texts replace(const std::string& name, const std::string& before, const std::string& after);
  void close(const std::string& name);

  void notify(llvm::StringRef method, json::Value params);
  /// The whole response.
  json::Value request(llvm::StringRef method, json::Value params);
  /// The result of "textDocument/" + `method`, at a place if there is one.
  json::Value ask(const std::string& method, const std::string& name, const std::string& place = "",
                  json::Object more = {});
  json::Value execute(llvm::StringRef command, const std::string& name, const Texts& arguments);

  /// The parameters of the first notification about the file that has not been taken and that passes the test.
  json::Value waitFor(llvm::StringRef method, const std::string& name,
                      const std::function<bool(const json::Value&)>& passes = {});
  /// Waits until the file's diagnostics have, or lack, one with this text.
  Texts waitForDiagnostic(const std::string& name, const std::string& text);
  void waitForNoDiagnostics(const std::string& name);

  /// Applies the edits of a rename to the editor's texts. Returns the reason if it is refused, or else nothing.
  std::string rename(const std::string& name, const std::string& place, const std::string& newName);
  void apply(const json::Value& workspaceEdit);

  std::string uriOf(const std::string& name) const;
  json::Value positionOf(const std::string& name, const std::string& place);
  /// What a range of a file covers.
  std::string textIn(const std::string& name, const json::Value& range);
  /// Each as "name:line:text".
  Texts describe(const json::Value& locations);

  TemporaryFolder folder;
  std::map<std::string, std::string> texts;

 private:
  class Input;

  void send(json::Object message);
  json::Value take(const std::function<bool(const json::Value&)>& matches);
  Texts diagnosticsOfLatest(const std::string& name);
  std::string nameOf(const std::string& uri) const;
  void write_impl(const char* bytes, size_t size) override;
  uint64_t current_pos() const override { return 0; }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::string> toServer_;
  std::deque<json::Value> fromServer_;
  std::string unread_;
  int64_t counter_ = 0;
  std::thread server_;
};

}  // namespace hlsl2x::test
