#include "tests/lsp/editor.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FormatVariadic.h>

#include "tools/hlsl2x/lsp/server.h"

void llvm::json::PrintTo(const Value& value, std::ostream* stream) { *stream << formatv("{0}", value).str(); }

namespace hlsl2x::test {
namespace {

constexpr const char* kDiagnostics = "textDocument/publishDiagnostics";

int64_t unitsOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  return llvm::convertUTF8ToUTF16String(text, units) ? static_cast<int64_t>(units.size()) : -1;
}

json::Value positionAt(llvm::StringRef text, size_t offset) {
  const llvm::StringRef before = text.take_front(offset);
  return json::Object{{"line", before.count('\n')}, {"character", unitsOf(before.substr(before.rfind('\n') + 1))}};
}

size_t offsetAt(llvm::StringRef text, const json::Value& position) {
  size_t offset = 0;
  while (offset < text.size() && positionAt(text, offset) != position) ++offset;
  return offset;
}

size_t find(const std::string& text, const std::string& wanted) {
  const size_t offset = text.find(wanted);
  if (offset == std::string::npos) throw std::runtime_error("the text has no '" + wanted + "'");
  return offset;
}

json::Array elementsOf(const json::Value& list) { return list.getAsArray() ? *list.getAsArray() : json::Array(); }

std::string lineOf(const json::Value& ranged) {
  return std::to_string(at(ranged, "range.start.line").getAsInteger().value_or(-1) + 1);
}

Texts diagnosticsIn(const json::Value& params) {
  Texts lines;
  for (const json::Value& each : elementsOf(at(params, "diagnostics")))
    lines.push_back(lineOf(each) + ": " + textAt(each, "message"));
  return lines;
}

}  // namespace

json::Value parseJson(llvm::StringRef text) {
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value) throw std::runtime_error(llvm::toString(value.takeError()) + " in " + text.str());
  return *std::move(value);
}

json::Value at(const json::Value& value, llvm::StringRef path) {
  const json::Value* found = &value;
  for (const llvm::StringRef key : llvm::split(path, '.')) {
    size_t index = 0;
    if (const json::Object* object = found->getAsObject())
      found = object->get(key);
    else if (const json::Array* array = found->getAsArray(); array && !key.getAsInteger(10, index))
      found = index < array->size() ? &(*array)[index] : nullptr;
    else if (!key.empty())
      found = nullptr;
    if (!found) return nullptr;
  }
  return *found;
}

std::string textAt(const json::Value& value, llvm::StringRef path) {
  return at(value, path).getAsString().value_or("").str();
}

Texts textsAt(const json::Value& list, llvm::StringRef path) {
  Texts texts;
  for (const json::Value& element : elementsOf(list)) texts.push_back(textAt(element, path));
  return texts;
}

std::vector<json::Value> takeMessages(std::string& stream) {
  std::vector<json::Value> messages;
  for (size_t length = 0;;) {
    auto [header, rest] = llvm::StringRef(stream).split("\r\n\r\n");
    if (!header.consume_front("Content-Length: ") || header.getAsInteger(10, length) || rest.size() < length ||
        length == 0)
      return messages;
    messages.push_back(parseJson(rest.take_front(length)));
    stream = rest.substr(length).str();
  }
}

class Editor::Input : public llvm::lsp::JSONTransportInput {
 public:
  explicit Input(Editor& editor) : editor_(editor) {}

  bool hasError() const override { return false; }
  bool isEndOfInput() const override { return false; }
  llvm::LogicalResult readDelimitedMessage(std::string& /*text*/) override { return llvm::failure(); }
  llvm::LogicalResult readStandardMessage(std::string& text) override {
    std::unique_lock lock(editor_.mutex_);
    editor_.changed_.wait(lock, [this] { return !editor_.toServer_.empty(); });
    text = std::move(editor_.toServer_.front());
    editor_.toServer_.pop_front();
    return llvm::success();
  }

 private:
  Editor& editor_;
};

Editor::Editor(const std::map<std::string, std::string>& files, llvm::StringRef options, llvm::StringRef capabilities)
    : raw_ostream(/*unbuffered=*/true), texts(files) {
  for (const auto& [name, text] : files) folder.write(name, text);
  json::Object params{
      {"rootUri", uriOf("")}, {"initializationOptions", parseJson(options)}, {"capabilities", parseJson(capabilities)}};
  server_ = std::thread([this] { EXPECT_TRUE(lsp::serve(std::make_unique<Input>(*this), *this)); });
  request("initialize", std::move(params));
  notify("initialized", json::Object{});
}

Editor::~Editor() {
  send(json::Object{{"id", "last"}, {"method", "shutdown"}});
  notify("exit", nullptr);
  server_.join();
}

void Editor::write_impl(const char* bytes, size_t size) {
  const std::lock_guard lock(mutex_);
  unread_.append(bytes, size);
  for (json::Value& message : takeMessages(unread_)) {
    EXPECT_EQ(textAt(message, "params.message").find("internal error"), std::string::npos)
        << textAt(message, "params.message");
    fromServer_.push_back(std::move(message));
    changed_.notify_all();
  }
}

void Editor::send(json::Object message) {
  message["jsonrpc"] = "2.0";
  const std::lock_guard lock(mutex_);
  toServer_.push_back(llvm::formatv("{0}", json::Value(std::move(message))));
  changed_.notify_all();
}

json::Value Editor::take(const std::function<bool(const json::Value&)>& matches) {
  std::unique_lock lock(mutex_);
  auto found = fromServer_.end();
  const auto hasCome = [&] { return (found = std::ranges::find_if(fromServer_, matches)) != fromServer_.end(); };
  if (!changed_.wait_for(lock, std::chrono::seconds(60), hasCome)) {
    std::string others;
    for (const json::Value& message : fromServer_) others += llvm::formatv("\n{0}", message);
    throw std::runtime_error("the message never came; these did:" + others);
  }
  json::Value message = std::move(*found);
  // A notification outdates the earlier ones of its kind about its document.
  const json::Value method = at(message, "method"), uri = at(message, "params.uri");
  const auto isOutdated = [&](const json::Value& other) {
    return uri != nullptr && at(other, "method") == method && at(other, "params.uri") == uri;
  };
  fromServer_.erase(std::remove_if(fromServer_.begin(), found, isOutdated), found + 1);
  return message;
}

void Editor::notify(llvm::StringRef method, json::Value params) {
  send(json::Object{{"method", method}, {"params", std::move(params)}});
}

json::Value Editor::request(llvm::StringRef method, json::Value params) {
  const int64_t id = ++counter_;
  send(json::Object{{"id", id}, {"method", method}, {"params", std::move(params)}});
  return take([&](const json::Value& message) { return at(message, "id") == id && at(message, "method") == nullptr; });
}

json::Value Editor::ask(const std::string& method, const std::string& name, const std::string& place,
                        json::Object more) {
  more["textDocument"] = json::Object{{"uri", uriOf(name)}};
  if (!place.empty()) more["position"] = positionOf(name, place);
  const json::Value response = request("textDocument/" + method, std::move(more));
  EXPECT_EQ(textAt(response, "error.message"), "");
  return at(response, "result");
}

json::Value Editor::execute(llvm::StringRef command, const std::string& name, const Texts& arguments) {
  json::Array all{uriOf(name)};
  for (const std::string& argument : arguments) all.push_back(argument);
  return request("workspace/executeCommand", json::Object{{"command", command}, {"arguments", std::move(all)}});
}

json::Value Editor::waitFor(llvm::StringRef method, const std::string& name,
                            const std::function<bool(const json::Value&)>& passes) {
  const std::string uri = uriOf(name);
  return at(take([&](const json::Value& message) {
              return textAt(message, "method") == method && textAt(message, "params.uri") == uri &&
                     (!passes || passes(at(message, "params")));
            }),
            "params");
}

Texts Editor::waitForDiagnostic(const std::string& name, const std::string& text) {
  return diagnosticsIn(waitFor(kDiagnostics, name, [&](const json::Value& params) {
    return llvm::join(diagnosticsIn(params), "\n").find(text) != std::string::npos;
  }));
}

void Editor::waitForNoDiagnostics(const std::string& name) {
  waitFor(kDiagnostics, name, [](const json::Value& params) { return diagnosticsIn(params).empty(); });
}

Texts Editor::diagnosticsOfLatest(const std::string& name) {
  return diagnosticsIn(
      waitFor(kDiagnostics, name, [&](const json::Value& params) { return at(params, "version") == counter_; }));
}

Texts Editor::open(const std::string& name) { return open(name, texts.at(name)); }

Texts Editor::open(const std::string& name, std::string text) {
  texts[name] = text;
  notify("textDocument/didOpen",
         json::Object{
             {"textDocument", json::Object{{"uri", uriOf(name)}, {"version", ++counter_}, {"text", std::move(text)}}}});
  return diagnosticsOfLatest(name);
}

Texts Editor::replace(const std::string& name, const std::string& before, const std::string& after) {
  std::string& text = texts.at(name);
  const size_t offset = find(text, before);
  json::Object range{{"start", positionAt(text, offset)}, {"end", positionAt(text, offset + before.size())}};
  text.replace(offset, before.size(), after);
  notify("textDocument/didChange",
         json::Object{{"textDocument", json::Object{{"uri", uriOf(name)}, {"version", ++counter_}}},
                      {"contentChanges", json::Array{json::Object{{"range", std::move(range)}, {"text", after}}}}});
  return diagnosticsOfLatest(name);
}

void Editor::close(const std::string& name) {
  notify("textDocument/didClose", json::Object{{"textDocument", json::Object{{"uri", uriOf(name)}}}});
}

std::string Editor::rename(const std::string& name, const std::string& place, const std::string& newName) {
  const json::Value response =
      request("textDocument/rename", json::Object{{"textDocument", json::Object{{"uri", uriOf(name)}}},
                                                  {"position", positionOf(name, place)},
                                                  {"newName", newName}});
  apply(at(response, "result"));
  return textAt(response, "error.message");
}

void Editor::apply(const json::Value& workspaceEdit) {
  const json::Value changes = at(workspaceEdit, "changes");
  if (!changes.getAsObject()) return;
  for (const auto& [uri, list] : *changes.getAsObject()) {
    std::string& text = texts.at(nameOf(uri.str()));
    const json::Array edits = elementsOf(list);
    for (const json::Value& edit : llvm::reverse(edits)) {
      const size_t begin = offsetAt(text, at(edit, "range.start"));
      text.replace(begin, offsetAt(text, at(edit, "range.end")) - begin, textAt(edit, "newText"));
    }
  }
}

std::string Editor::uriOf(const std::string& name) const {
  if (name.starts_with("untitled:")) return name;
  return llvm::cantFail(llvm::lsp::URIForFile::fromFile(folder.path(name))).uri().str();
}

std::string Editor::nameOf(const std::string& uri) const {
  for (const auto& [name, text] : texts)
    if (uriOf(name) == uri) return name;
  throw std::runtime_error("no file has the URI " + uri);
}

json::Value Editor::positionOf(const std::string& name, const std::string& place) {
  const auto [before, after] = llvm::StringRef(place).split('|');
  return positionAt(texts.at(name), find(texts.at(name), (before + after).str()) + before.size());
}

std::string Editor::textIn(const std::string& name, const json::Value& range) {
  const llvm::StringRef text = texts.at(name);
  return text.slice(offsetAt(text, at(range, "start")), offsetAt(text, at(range, "end"))).str();
}

Texts Editor::describe(const json::Value& locations) {
  Texts lines;
  for (const json::Value& location : elementsOf(locations)) {
    const std::string name = nameOf(textAt(location, "uri"));
    lines.push_back(name + ":" + lineOf(location) + ":" + textIn(name, at(location, "range")));
  }
  return lines;
}

}  // namespace hlsl2x::test
