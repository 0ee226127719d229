#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include "hlsl2x/diagnostic.h"

namespace hlsl2x::pipeline {

struct OutputFile {
  std::string path;
  std::string bytes;
};

std::optional<std::string> readBytes(const std::string& path);

/// Writes each file beside its place, making folders as needed, and renames them all only once all are whole. So
/// whatever happens, no reader sees part of a file. Returns the error, if there is one.
std::optional<Diagnostic> replaceFiles(llvm::ArrayRef<OutputFile> files);

}  // namespace hlsl2x::pipeline
