#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "editor/analysis.h"
#include "editor/files.h"
#include "editor/workspace/catalogue.h"
#include "editor/workspace/configuration.h"
#include "editor/workspace/project.h"

namespace hlsl2x::editor {

struct WorkspaceOptions {
  std::vector<std::string> folders;
  std::vector<std::string> manifests;  ///< Besides those named shaders.json. Relative ones start at each folder.
  std::vector<std::string> targets;    ///< To check the shaders that no manifest lists.
};

/// A shader as it is now, for the open documents that are read as parts of it.
struct Context {
  Configuration configuration;
  std::unique_ptr<Analysis> analysis;
  uint64_t version = 0;  ///< No two analyses have the same.
};

/// The folders and documents that an editor has open. It finds the shader in which each document is to be understood,
/// and keeps that shader's analysis. One thread at a time may use it, as for an Analysis.
class Workspace {
 public:
  void setOptions(WorkspaceOptions options);
  const WorkspaceOptions& options() const { return options_; }

  /// Opens the document, or gives it another text.
  void setText(const std::string& path, std::string text);
  void close(const std::string& path);
  bool isOpen(const std::string& path) const { return documents_.contains(path); }
  void changedOnDisk(const std::string& path);
  /// Looks for changes that nobody has told of, takes them in, and returns their paths.
  std::vector<std::string> lookAtDisk();
  /// Reads the files of settings again if they have changed, as every question does first.
  void updateSettings();

  /// For an open document. It is valid until something changes.
  Context& contextOf(const std::string& path);
  /// Those with only one value too.
  std::vector<Choice> choicesOf(const std::string& path);
  /// Says why not, if it cannot.
  std::optional<std::string> choose(const std::string& path, const std::string& name, const std::string& value);

  /// The shaders that may include a file, and the file itself if it is one.
  std::vector<std::string> shadersWith(const std::string& path);
  /// Relative to the workspace's folder, if it is in one.
  std::string shortPath(llvm::StringRef path) const;

  Files& files() { return files_; }
  Catalogue& catalogue() { return catalogue_; }
  Project& project() { return project_; }

 private:
  struct Document {
    uint64_t lastUse = 0;
    std::string chosenShader;  ///< By the user.
    std::string shader;        ///< Empty until it is first needed.
    uint64_t searchedAt = 0;   ///< The value of `searches_` when `shader` was found.
  };

  Context& contextOfShader(const std::string& shader);
  void watchInputs(Analysis& analysis);
  bool isShader(const std::string& path);
  std::vector<std::string> rankedShadersWith(const std::string& path);
  std::string findShader(const std::string& path);
  void dropUnusedContexts();

  WorkspaceOptions options_;
  Files files_;
  Catalogue catalogue_{files_};
  Project project_{files_, catalogue_};
  std::map<std::string, Document> documents_;
  std::map<std::string, Context> contexts_;
  uint64_t clock_ = 0;
  uint64_t searches_ = 0;  ///< Goes up when a header that no shader included may have found one.
};

}  // namespace hlsl2x::editor
