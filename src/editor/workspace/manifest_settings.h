#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "editor/workspace/configuration.h"
#include "pipeline/inputs.h"
#include "pipeline/plan.h"

namespace hlsl2x::editor {

/// What one manifest says of the shaders that it lists.
class ManifestSettings {
 public:
  explicit ManifestSettings(std::string path) : path_(std::move(path)) {}

  /// Reads it and matches its patterns. While it has a mistake, its last sound version stands.
  void read(const SourceFile& file);

  const std::vector<Problem>& problems() const { return problems_; }
  bool lists(const std::string& shader) const { return variants_.contains(shader); }
  /// For a shader that it lists.
  Configuration configure(const std::string& shader, const Selections& selections) const;

 private:
  void addVariants(const pipeline::ShaderSet& set);
  std::vector<NamedTarget> targetsOf(const pipeline::Variant& variant) const;

  std::string path_;
  std::vector<pipeline::ShaderSet> sets_;
  std::unique_ptr<pipeline::Inputs> inputs_;
  std::map<std::string, std::vector<pipeline::Variant>> variants_;
  std::vector<Problem> problems_;
};

}  // namespace hlsl2x::editor
