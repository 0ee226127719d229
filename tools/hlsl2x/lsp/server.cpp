#include "server.h"

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "capabilities.h"
#include "hlsl2x/settings.h"
#include "lane.h"
#include "reporter.h"
#include "requests.h"
#include "standard_streams.h"
#include "support/platform/threads.h"

namespace hlsl2x::lsp {
namespace {

using Answer = json::Value (*)(Question&);

Answer typingAnswer(llvm::StringRef method) {
  return llvm::StringSwitch<Answer>(method)
      .Case("textDocument/completion", completion)
      .Case("textDocument/signatureHelp", signatureHelp)
      .Default(nullptr);
}

Answer documentAnswer(llvm::StringRef method) {
  return llvm::StringSwitch<Answer>(method)
      .Case("textDocument/hover", hover)
      .Case("textDocument/definition", definition)
      .Case("textDocument/documentHighlight", documentHighlights)
      .Case("textDocument/documentSymbol", documentSymbols)
      .Case("textDocument/documentLink", documentLinks)
      .Case("textDocument/semanticTokens/full", semanticTokens)
      .Case("textDocument/foldingRange", foldingRanges)
      .Case("textDocument/inlayHint", inlayHints)
      .Default(typingAnswer(method));
}

std::string documentOf(const json::Value& params) { return pathOfUri(member<std::string>(params, "textDocument.uri")); }

llvm::ArrayRef<json::Value> elementsAt(const json::Value& params, llvm::StringRef path) {
  const json::Value* value = findMember(params, path);
  const json::Array* array = value ? value->getAsArray() : nullptr;
  return array ? llvm::ArrayRef(array->data(), array->size()) : llvm::ArrayRef<json::Value>();
}

/// The shader in which the workspace last read each open document. Any thread may use it.
class KnownShaders {
 public:
  void set(const std::string& path, const editor::Shader& shader) {
    auto copy = std::make_shared<const editor::Shader>(shader);
    const std::lock_guard lock(mutex_);
    shaders_[path] = std::move(copy);
  }
  void erase(const std::string& path) {
    const std::lock_guard lock(mutex_);
    shaders_.erase(path);
  }
  std::shared_ptr<const editor::Shader> find(const std::string& path) {
    const std::lock_guard lock(mutex_);
    const auto known = shaders_.find(path);
    return known == shaders_.end() ? nullptr : known->second;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const editor::Shader>> shaders_;
};

class Server {
 public:
  explicit Server(Connection& connection) : connection_(connection) {}

  /// Each of these three is one thread's work.
  void readMessages();
  void runTypingLane() { typingLane_.run(); }
  void runWorkspaceLane() {
    workspaceLane_.run([this] { return reporter_.step(); });
  }

  void finishLanes() {
    typingLane_.finish();
    workspaceLane_.finish();
  }
  bool wasShutDown() const { return phase_ == Phase::ShutDown; }

 private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };
  using WorkspaceAnswer = std::function<json::Value(Question&)>;

  void takeRequest(Message message);
  void initialize(const json::Value& params);
  WorkspaceAnswer workspaceAnswer(llvm::StringRef method);
  void askAboutDocument(Message message, WorkspaceAnswer answer);
  json::Value executeCommand(const json::Value& params);

  void takeNotification(const Message& message);
  void setText(const std::string& path, const json::Value& params);
  void close(const std::string& path);
  void takeDiskChanges(const std::vector<std::string>& paths);
  void tellTypingLane(std::vector<std::string> changedPaths);
  void takeSettings(const json::Value& params, const std::string& at);
  void takeFolders(llvm::ArrayRef<json::Value> added, llvm::ArrayRef<json::Value> removed);
  void sendOptions();

  Connection& connection_;
  Client client_;  ///< Set before any task is posted.
  OpenDocuments open_;
  KnownShaders shaders_;
  Lane typingLane_{connection_}, workspaceLane_{connection_};

  // The reading thread's.
  Phase phase_ = Phase::Starting;
  std::map<std::string, std::string> texts_;
  uint64_t edits_ = 0;
  editor::WorkspaceOptions options_;

  // The typing lane's.
  editor::Files typingFiles_;

  // The workspace lane's.
  editor::Workspace workspace_;
  Reporter reporter_{connection_,
                     client_,
                     open_,
                     workspace_,
                     {std::bind_front(&KnownShaders::set, &shaders_), std::bind_front(&Server::tellTypingLane, this)}};
};

void Server::readMessages() {
  while (std::optional<Message> message = connection_.read()) {
    if (message->method == "exit") break;
    const std::optional<json::Value> id = message->id;
    const std::optional<RequestError> error =
        attempt([&] { id ? takeRequest(*std::move(message)) : takeNotification(*message); });
    if (error && id) connection_.refuse(*id, *error);
    if (error && !id) connection_.log(message->method + ": " + error->message);
  }
}

void Server::takeRequest(Message message) {
  const std::string& method = message.method;
  if (phase_ == Phase::Starting) {
    if (method != "initialize") throw RequestError{ErrorCode::ServerNotInitialized, "'initialize' must come first"};
    client_ = Client(message.params);
    phase_ = Phase::Serving;
    connection_.reply(*message.id, describeServer());
    if (const std::optional<RequestError> error = attempt([&] { initialize(message.params); }))
      connection_.log("initialize: " + error->message);
  } else if (phase_ == Phase::ShutDown || method == "initialize") {
    throw RequestError{ErrorCode::InvalidRequest,
                       "the server has been " + std::string(wasShutDown() ? "shut down" : "initialized")};
  } else if (method == "shutdown") {
    phase_ = Phase::ShutDown;
    workspaceLane_.post({[] { return json::Value(nullptr); }, message.id});
  } else if (method == "workspace/executeCommand") {
    workspaceLane_.post({[this, params = std::move(message.params)] { return executeCommand(params); }, message.id});
  } else if (method == "workspace/symbol") {
    const auto work = [this, params = std::move(message.params)] {
      Places places(workspace_.files(), open_);
      return workspaceSymbols(params, workspace_, places);
    };
    workspaceLane_.post({work, message.id});
  } else if (WorkspaceAnswer answer = workspaceAnswer(method)) {
    askAboutDocument(std::move(message), std::move(answer));
  } else {
    throw RequestError{ErrorCode::MethodNotFound, "there is no method '" + method + "'"};
  }
}

void Server::initialize(const json::Value& params) {
  const llvm::ArrayRef<json::Value> folders = elementsAt(params, "workspaceFolders");
  if (const auto root = folders.empty() ? optionalMember<std::string>(params, "rootUri") : std::nullopt)
    options_.folders = {pathOfUri(*root)};
  takeFolders(folders, {});
  takeSettings(params, "initializationOptions");
}

Server::WorkspaceAnswer Server::workspaceAnswer(llvm::StringRef method) {
  const editor::Checkpoint checkpoint = [this] { workspaceLane_.checkpoint(); };
  if (method == "textDocument/references")
    return [this, checkpoint](Question& question) { return references(question, workspace_, checkpoint); };
  if (method == "textDocument/prepareRename")
    return [this](Question& question) { return prepareRename(question, workspace_); };
  if (method == "textDocument/rename") {
    // An edit for a text that is no longer on the disk would damage it.
    workspaceLane_.post([this] { reporter_.lookAtDisk(); });
    return [this, checkpoint](Question& question) {
      return rename(question, workspace_, checkpoint,
                    [this](const std::string& path) { return reporter_.versionOf(path); });
    };
  }
  if (method == "textDocument/codeAction")
    return
        [this](Question& question) { return codeActions(question, workspace_, reporter_.problemsOf(question.path)); };
  return documentAnswer(method);
}

void Server::askAboutDocument(Message message, WorkspaceAnswer answer) {
  const std::string path = documentOf(message.params);
  if (!texts_.contains(path)) return connection_.reply(*message.id, nullptr);
  Lane::Task task{.id = message.id, .subject = message.method + " " + path, .textVersion = edits_};
  if (const auto shader = typingAnswer(message.method) ? shaders_.find(path) : nullptr) {
    task.work = [this, path, shader, answer = std::move(answer), params = std::move(message.params)] {
      editor::Analysis analysis(typingFiles_, *shader);
      Question question{client_, params, path, analysis, {typingFiles_, open_}};
      return answer(question);
    };
    return typingLane_.post(std::move(task));
  }
  task.work = [this, path, answer = std::move(answer), params = std::move(message.params)] {
    Question question{client_, params, path, *workspace_.contextOf(path).analysis, {workspace_.files(), open_}};
    return answer(question);
  };
  workspaceLane_.post(std::move(task));
}

json::Value Server::executeCommand(const json::Value& params) {
  const auto command = member<std::string>(params, "command");
  const auto arguments = member<std::vector<std::string>>(params, "arguments");
  const bool isChoice = command == kChooseCommand;
  if (!isChoice && command != kWatchOutputCommand && command != kUnwatchOutputCommand)
    throw RequestError{ErrorCode::InvalidParams, "there is no command '" + command + "'"};
  if (arguments.size() != (isChoice ? 3 : 2))
    throw RequestError{ErrorCode::InvalidParams,
                       command + " takes a document's URI, and " + (isChoice ? "a name and a value" : "a target")};
  const std::string path = pathOfUri(arguments[0]);
  if (!workspace_.isOpen(path)) throw RequestError{ErrorCode::RequestFailed, arguments[0] + " is not open"};

  if (command == kWatchOutputCommand) reporter_.watchOutput(path, arguments[1]);
  if (command == kUnwatchOutputCommand) reporter_.unwatchOutput(path, arguments[1]);
  if (!isChoice) return nullptr;
  if (const std::optional<std::string> fault = workspace_.choose(path, arguments[1], arguments[2]))
    throw RequestError{ErrorCode::RequestFailed, *fault};
  reporter_.noteChange();
  reporter_.publish(path);
  return nullptr;
}

void Server::takeNotification(const Message& message) {
  if (phase_ != Phase::Serving) return;
  const auto& [method, id, params] = message;
  if (method == "textDocument/didChange") {
    const std::string path = documentOf(params);
    if (!texts_.contains(path)) return;
    for (const json::Value& change : elementsAt(params, "contentChanges")) applyChange(change, texts_[path]);
    setText(path, params);
  } else if (method == "$/cancelRequest") {
    if (const json::Value* cancelled = findMember(params, "id"))
      for (Lane* lane : {&typingLane_, &workspaceLane_}) lane->cancel(*cancelled);
  } else if (method == "textDocument/didOpen") {
    const std::string path = documentOf(params);
    texts_[path] = member<std::string>(params, "textDocument.text");
    setText(path, params);
  } else if (method == "textDocument/didClose") {
    close(documentOf(params));
  } else if (method == "textDocument/didSave") {
    takeDiskChanges({documentOf(params)});
  } else if (method == "workspace/didChangeWatchedFiles") {
    std::vector<std::string> paths;
    for (const json::Value& change : elementsAt(params, "changes"))
      paths.push_back(pathOfUri(member<std::string>(change, "uri")));
    takeDiskChanges(paths);
  } else if (method == "workspace/didChangeConfiguration") {
    takeSettings(params, "settings.hlsl2x");
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    takeFolders(elementsAt(params, "event.added"), elementsAt(params, "event.removed"));
  } else if (method == "initialized" && client_.watchesFiles) {
    connection_.ask("client/registerCapability", fileWatchRegistration());
  }
}

void Server::setText(const std::string& path, const json::Value& params) {
  const auto uri = member<std::string>(params, "textDocument.uri");
  const int64_t version = optionalMember<int64_t>(params, "textDocument.version").value_or(0);
  const std::string& text = texts_[path];
  ++edits_;
  open_.set(path, {uri, version});
  typingLane_.post([this, path, text = text]() mutable { typingFiles_.overlay(path, std::move(text)); });
  workspaceLane_.post(
      [this, path, uri, version, text = text]() mutable { reporter_.setText(path, uri, version, std::move(text)); });
}

void Server::close(const std::string& path) {
  if (texts_.erase(path) == 0) return;
  open_.erase(path);
  typingLane_.post([this, path] { typingFiles_.removeOverlay(path); });
  workspaceLane_.post([this, path] {
    reporter_.close(path);
    shaders_.erase(path);
  });
}

void Server::tellTypingLane(std::vector<std::string> changedPaths) {
  typingLane_.post([this, paths = std::move(changedPaths)] {
    for (const std::string& path : paths) typingFiles_.changedOnDisk(path);
  });
}

void Server::takeDiskChanges(const std::vector<std::string>& paths) {
  tellTypingLane(paths);
  workspaceLane_.post([this, paths] {
    for (const std::string& path : paths) workspace_.changedOnDisk(path);
    reporter_.noteChange();
  });
}

void Server::takeSettings(const json::Value& params, const std::string& at) {
  using Texts = std::vector<std::string>;
  if (!findMember(params, at)) return;
  options_.manifests = optionalMember<Texts>(params, at + ".manifests").value_or(options_.manifests);
  options_.targets = optionalMember<Texts>(params, at + ".targets").value_or(options_.targets);
  std::erase_if(options_.targets, [this](const std::string& target) {
    try {
      Options trial;
      applySetting(trial, "target", target);
      return false;
    } catch (const UsageError& error) {
      connection_.notify("window/showMessage",
                         json::Object{{"type", static_cast<int>(llvm::lsp::MessageType::Warning)},
                                      {"message", jsonText(std::string("hlsl2x: ") + error.what())}});
      return true;
    }
  });
  sendOptions();
}

void Server::takeFolders(llvm::ArrayRef<json::Value> added, llvm::ArrayRef<json::Value> removed) {
  for (const json::Value& folder : removed) std::erase(options_.folders, pathOfUri(member<std::string>(folder, "uri")));
  for (const json::Value& folder : added) options_.folders.push_back(pathOfUri(member<std::string>(folder, "uri")));
  sendOptions();
}

void Server::sendOptions() {
  workspaceLane_.post([this, options = options_] {
    workspace_.setOptions(options);
    reporter_.noteChange();
  });
}

}  // namespace

bool serve(std::unique_ptr<llvm::lsp::JSONTransportInput> input, llvm::raw_ostream& output) {
  constexpr unsigned kThreads = 3;
  Connection connection(std::move(input), output);
  Server server(connection);
  std::mutex mutex;
  std::condition_variable arrived;
  unsigned started = 0;
  bool hasAllThreads = false;
  std::error_code error = platform::runOnThreads(kThreads, [&] {
    std::unique_lock lock(mutex);
    const unsigned role = started++;
    arrived.notify_all();
    // The system may give fewer threads than are asked for.
    if (role == 0)
      hasAllThreads = arrived.wait_for(lock, std::chrono::seconds(10), [&] { return started == kThreads; });
    lock.unlock();
    if (role == 1) return server.runTypingLane();
    if (role == 2) return server.runWorkspaceLane();
    if (hasAllThreads)
      if (const std::optional<RequestError> fault = attempt([&] { server.readMessages(); }))
        connection.log(fault->message);
    server.finishLanes();
  });
  if (!error && !hasAllThreads) error = std::make_error_code(std::errc::resource_unavailable_try_again);
  if (error) throw std::system_error(error, "cannot start the server's three threads");
  return server.wasShutDown();
}

bool serveOnStandardStreams() {
  const bool wasShutDown = serve(inputFrom(stdin), llvm::outs());
  // An editor that has gone cannot be told that it has.
  llvm::outs().clear_error();
  return wasShutDown;
}

}  // namespace hlsl2x::lsp
