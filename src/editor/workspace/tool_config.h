// shadertoolsconfig.json, which other tools for HLSL read too.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "editor/workspace/configuration.h"
#include "pipeline/inputs.h"

namespace hlsl2x::editor {

/// The settings of a file, or of one of its groups or variants.
struct ToolSettings {
  std::string name;
  std::vector<std::string> bases;     ///< The variants that a variant inherits from.
  std::vector<std::string> patterns;  ///< If there are any, it is only for the files that match.
  bool isDefault = false;

  std::vector<MacroDefinition> macros;
  std::vector<std::string> includeFolders;
  std::vector<VirtualFolder> virtualFolders;
  std::optional<std::string> languageVersion, profile, entryPoint;
  std::optional<Options> fromArguments;  ///< What its flags for DXC give.
};

struct ToolConfig {
  /// A setting that is wrong is left out, and becomes a problem.
  ToolConfig(std::string path, const SourceFile& file);

  bool isFor(const ToolSettings& part, const std::string& shader) const;

  std::string path;
  bool isRoot = false;
  ToolSettings settings;
  std::vector<ToolSettings> groups, variants;
  std::vector<Problem> problems;
  std::unique_ptr<pipeline::Inputs> inputs;
};

/// `configs` are those in the shader's folder and above it, the outermost first. There may be none.
Configuration configureFromTools(llvm::ArrayRef<const ToolConfig*> configs, const std::string& shader,
                                 const Selections& selections);

}  // namespace hlsl2x::editor
