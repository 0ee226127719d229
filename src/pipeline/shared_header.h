#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <string>

#include "pipeline/output_files.h"
#include "pipeline/plan.h"
#include "reflect/shared_header.h"

namespace hlsl2x::pipeline {

/// Gathers a build's compiles for the one header that describes them all.
class SharedHeader {
 public:
  /// Any number of threads may call it. `order` is the compile's place in the manifest.
  void add(size_t order, const PlannedJob& planned, const std::string& reflection, std::string code);
  /// Its namespace is the file's name.
  OutputFile finish(const std::string& path);

 private:
  struct Entry {
    HeaderPlace place;
    reflect::HeaderCompile compile;
  };

  std::mutex mutex_;
  std::map<size_t, Entry> entries_;
};

}  // namespace hlsl2x::pipeline
