#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "editor/files.h"
#include "editor/workspace/catalogue.h"
#include "editor/workspace/configuration.h"
#include "editor/workspace/manifest_settings.h"
#include "editor/workspace/tool_config.h"

namespace hlsl2x::editor {

/// Says how each shader is compiled: by a manifest that lists it, or else by the shadertoolsconfig.json files above it.
class Project {
 public:
  Project(Files& files, Catalogue& catalogue) : files_(files), catalogue_(catalogue) {}

  /// Manifests to read besides those that have the usual name.
  void setManifests(std::vector<std::string> paths);
  /// Reads the settings again if they, or the files that their patterns may match, have changed. True if it did.
  bool update();

  bool isInManifest(const std::string& shader);
  Configuration configure(const std::string& shader);
  /// For a choice that `configure` offers.
  void select(const std::string& shader, const std::string& name, const std::string& value);
  Selections selectionsOf(const std::string& shader) const;

  /// Analyses the shader. If the configuration names no include folders, it first gets those in which the workspace has
  /// what would be missing.
  std::unique_ptr<Analysis> analyse(Configuration& configuration);

  /// The mistakes in each file of settings that has been read.
  std::map<std::string, std::vector<Problem>> problems() const;

 private:
  /// Where the shaders of one folder have found their includes.
  struct Guesses {
    std::vector<std::string> includeFolders;
    std::vector<VirtualFolder> virtualFolders;
  };

  std::shared_ptr<const SourceFile> readSettings(const std::string& path);
  void addManifest(const std::string& path);
  const ManifestSettings* manifestOf(const std::string& shader);
  const ToolConfig* toolConfigIn(llvm::StringRef folder);
  bool guess(const std::string& shader, const std::string& includer, llvm::StringRef name, Guesses& guesses) const;

  Files& files_;
  Catalogue& catalogue_;
  std::vector<std::string> namedManifests_;
  std::optional<uint64_t> listingVersion_;
  std::map<std::string, std::shared_ptr<const SourceFile>> read_;  ///< Null for a file that was not there.
  std::map<std::string, ManifestSettings> manifests_;
  std::map<std::string, std::optional<ToolConfig>> toolConfigs_;
  std::map<std::string, Selections> selections_;
  std::map<std::string, Guesses> guesses_;
};

/// The name in an `#include`, with forward slashes and without its quotes. Empty if a macro gives it.
std::string includedName(Files& files, const Include& include);

}  // namespace hlsl2x::editor
