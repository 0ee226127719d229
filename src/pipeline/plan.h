#pragma once

#include <span>
#include <string>
#include <vector>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/job.h"
#include "pipeline/file_claims.h"
#include "pipeline/inputs.h"
#include "pipeline/manifest.h"

namespace hlsl2x::pipeline {

inline constexpr size_t kMaxCompiles = 1'000'000;

/// One permutation of one entry point. Its compiles, one for each target, may share a front end.
struct Variant {
  const ShaderSet* set;
  const SourceMatch* source;
  const Settings* entry;
  size_t permutation;                ///< A digit for each axis, the last axis lowest.
  Linking linking = Linking::Alone;  ///< The stages of a program are variants in a row.
};

/// Where a compile belongs in the manifest's shared header.
struct HeaderPlace {
  const ShaderSet* set = nullptr;  ///< Null if there is no such header.
  std::string source;              ///< Empty for a stage of a program.
  std::string name;
  size_t permutation = 0;
  std::string target;
  bool isNextStage = false;
};

struct PlannedJob {
  Job job;              ///< Its source is relative to the folder of the sources, and its files to the output folder.
  std::string summary;  ///< All that decides its outputs, except for the contents of files.
  std::string label;    ///< For a message: "lit.hlsl (PixelMain, SHADOWS=1) for msl".
  HeaderPlace headerPlace;
};

/// The last value that the settings give to `name`, or an empty one.
llvm::StringRef valueOf(const Settings& settings, llvm::StringRef name);
/// What the manifest calls a target.
llvm::StringRef nameOf(const Settings& target);

/// Counted before exclusions.
size_t permutationCount(const ShaderSet& set);
/// For each axis, which of its values the permutation has.
llvm::SmallVector<size_t, 16> digitsOf(const ShaderSet& set, size_t permutation);
bool isExcluded(const ShaderSet& set, size_t permutation);

/// The files that a shader's patterns match, or the source of each of a program's stages. Throws ManifestError.
std::vector<const SourceMatch*> sourcesOf(const ShaderSet& set, Inputs& inputs);

/// The variants of one shard, in the manifest's order. The sources and outputs of every shard are added to `claims`.
/// Throws ManifestError, as when two would write one file.
std::vector<Variant> planVariants(const std::vector<ShaderSet>& sets, Inputs& inputs, FileClaims& claims,
                                  const std::string& outputFolder, unsigned shard, unsigned shards);

JobFiles filesOf(const Variant& variant, const Settings& target);

/// The jobs of a variant that is alone, or of the variants of a program. `reproducer` is a path, or empty for none.
std::vector<PlannedJob> planJobs(std::span<const Variant> variants, const Settings& target,
                                 const std::string& reproducer);

}  // namespace hlsl2x::pipeline
