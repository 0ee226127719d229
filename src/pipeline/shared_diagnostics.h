#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "hlsl2x/diagnostic.h"

namespace hlsl2x::pipeline {

/// Gathers the diagnostics of many compiles, so that each is told once, whatever order the compiles end in.
class SharedDiagnostics {
 public:
  /// `order` is the compile's place in the manifest, and `label` names it.
  void add(llvm::ArrayRef<Diagnostic> diagnostics, size_t order, const std::string& label);

  /// Each with a note that names its compiles, and with its paths made to start in `folder`.
  std::vector<Diagnostic> take(const std::string& folder);

 private:
  struct Entry {
    Diagnostic first;
    std::pair<size_t, size_t> order;
    std::string label;
    size_t count = 0;
  };

  std::map<std::tuple<std::string, uint32_t, uint32_t, std::string>, Entry> entries_;
};

}  // namespace hlsl2x::pipeline
