#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "hlsl2x/diagnostic.h"
#include "pipeline/inputs.h"
#include "pipeline/output_files.h"
#include "pipeline/plan.h"

namespace hlsl2x::pipeline {

/// What a compile gave.
struct Products {
  std::vector<Diagnostic> diagnostics;
  std::vector<OutputFile> files;
  std::string reflection, code;  ///< For a shared header: the JSON, and the code if it is embedded.
};

/// A folder with a file for each compile. The file's name is a hash of the compiler, the options and the source; the
/// file holds the fingerprint of each path that the compile looked at, the products, and a checksum. It is replaced
/// whole, so threads and processes need no lock to share the folder, and any doubt about an entry is just a miss.
class Cache {
 public:
  Cache(std::string folder, Inputs& inputs);

  std::optional<Products> find(const PlannedJob& planned) const;
  /// `paths` are those that the compile read, or looked for in vain. Returns the error, if there is one.
  std::optional<Diagnostic> store(const PlannedJob& planned, llvm::ArrayRef<std::string> paths, Products& products);
  /// If anything was stored, removes the entries used least recently until the rest fit.
  void trim(uint64_t maxBytes) const;

 private:
  std::string entryPath(const PlannedJob& planned) const;

  std::string folder_;
  std::string compilerIdentity_;
  Inputs& inputs_;
  std::atomic<bool> hasGrown_ = false;
};

}  // namespace hlsl2x::pipeline
