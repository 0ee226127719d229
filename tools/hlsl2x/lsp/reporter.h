#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client.h"
#include "connection.h"
#include "editor/workspace/targets.h"
#include "editor/workspace/workspace.h"
#include "lane.h"
#include "positions.h"

namespace hlsl2x::lsp {

/// Passes the editor's changes to the workspace, and tells the editor, unasked, what follows from them: diagnostics,
/// inactive regions, the status and the outputs that it watches.
///
/// A document that has been edited gets its diagnostics at once. The rest waits for a pause in the typing, and is done
/// in short steps, between which requests are answered.
class Reporter {
 public:
  struct Listeners {
    std::function<void(const std::string& path, const editor::Shader& shader)> shaderFound;
    std::function<void(std::vector<std::string> paths)> changesFound;
  };

  Reporter(Connection& connection, const Client& client, const OpenDocuments& open, editor::Workspace& workspace,
           Listeners listeners)
      : connection_(connection),
        client_(client),
        open_(open),
        workspace_(workspace),
        listeners_(std::move(listeners)) {}

  void setText(const std::string& path, std::string uri, int64_t version, std::string text);
  void close(const std::string& path);
  /// Something other than a document's text has changed.
  void noteChange();
  void lookAtDisk();
  void watchOutput(const std::string& path, const std::string& target);
  void unwatchOutput(const std::string& path, const std::string& target);

  /// See Lane::IdleWork.
  std::optional<Clock::time_point> step();
  /// Sends the diagnostics of an open document now.
  void publish(const std::string& path);

  std::vector<editor::Problem> problemsOf(const std::string& path);
  /// Null if the document is not open.
  json::Value versionOf(const std::string& path) const;

 private:
  struct Output {
    uint64_t contextVersion = 0;
    std::string lastGood;
    std::optional<std::string> sent;
  };
  struct Document {
    std::string uri;
    int64_t version = 0;
    std::string shader;
    uint64_t publishedVersion = 0;  ///< Of its context.
    bool lacksTargetProblems = false;
    bool isSettled = false;
    json::Value status = nullptr;
    std::map<std::string, Output> outputs;
  };

  void guard(const std::string& path, llvm::function_ref<void()> work);
  void sendDiagnostics(const std::string& path, json::Array diagnostics);
  void settleOneStep(const std::string& path);
  void sendOutput(const std::string& path, const std::string& target);
  void sendStatus(const std::string& path);
  void finishSettling();

  Connection& connection_;
  const Client& client_;
  const OpenDocuments& open_;
  editor::Workspace& workspace_;
  Listeners listeners_;
  std::map<std::string, Document> documents_;
  std::map<std::string, editor::TargetChecks> checks_;  ///< By shader.
  std::set<std::string> edited_;
  std::string lastEdited_;
  std::map<std::string, json::Array> settingsProblems_;  ///< As last sent.
  Clock::time_point pauseAt_, nextLook_;
  bool isSettled_ = true, needsRefresh_ = false;
};

}  // namespace hlsl2x::lsp
