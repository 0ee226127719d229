#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/MemoryBuffer.h>

#include "hlsl2x/diagnostic.h"

namespace hlsl2x::pipeline {

struct OutputFile {
  std::string path;
  std::string bytes;
};

/// Null if the file cannot be read.
std::unique_ptr<llvm::MemoryBuffer> readBytes(const std::string& path);

/// Whether the file already has these bytes.
bool isInPlace(const OutputFile& file);

/// Writes each file beside its place, making folders as needed, and renames them all only once all are whole. So
/// whatever happens, no reader sees part of a file. Returns the error, if there is one.
std::optional<Diagnostic> replaceFiles(llvm::ArrayRef<OutputFile> files);

}  // namespace hlsl2x::pipeline
