#pragma once

#include <string>
#include <utility>
#include <vector>

#include <llvm/ADT/StringRef.h>

#include "pipeline/document.h"

namespace hlsl2x::pipeline {

/// Names and values that applySetting is known to take, and in a target perhaps kTargetName.
using Settings = std::vector<std::pair<std::string, std::string>>;
inline constexpr llvm::StringLiteral kTargetName = "name";

/// A value of an Axis that leaves its macro undefined.
inline constexpr llvm::StringLiteral kUndefined = "-";

struct PlacedText {
  std::string text;
  TextRange range;
};

/// One macro of a shader's permutations: SHADOWS={0,1}.
struct Axis {
  std::string macro;
  std::vector<std::string> values;

  bool operator==(const Axis&) const = default;
};

/// Leaves out the permutations in which each of some axes has one of some values.
struct Exclusion {
  struct Condition {
    size_t axis;
    std::vector<size_t> values;
  };
  std::vector<Condition> conditions;
};

/// An element of "shaders" or "programs", with the manifest's defaults filled in.
struct ShaderSet {
  TextRange range;
  /// Empty for a shader. A program has a source and an entry for each of its stages.
  std::string programName;
  std::vector<PlacedText> sources;
  Settings options;
  std::vector<Settings> entries = {{}};
  std::vector<Settings> targets;
  std::vector<Axis> axes;
  std::vector<Exclusion> exclusions;
  PlacedText output = {"out/{folder}/{name}{variant}.{extension}"};
  bool hasDefaultOutput = true;
  PlacedText reflection, header, pdb;
  PlacedText sharedHeader;  ///< The same in every set.
  bool embed = false;
};

/// Throws ManifestError.
std::vector<ShaderSet> readManifest(llvm::StringRef text);

}  // namespace hlsl2x::pipeline
