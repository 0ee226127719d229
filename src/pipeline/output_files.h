#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>

#include "hlsl2x/diagnostic.h"

namespace hlsl2x::pipeline {

struct OutputFile {
  std::string path;
  std::string bytes;
};

/// Whether a read is to leave its date on the file, for a cache that drops what was used least recently.
enum class MarkUsed : bool { No, Yes };

/// The bytes of a regular file, or nothing if it cannot be read.
std::optional<std::string> readBytes(const std::string& path, MarkUsed mark = MarkUsed::No);

/// Whether the file already has these bytes.
bool isInPlace(const OutputFile& file);

/// The error, if writing the files would destroy one of `inputs` or one another.
std::optional<Diagnostic> findClash(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs);

/// Writes each file beside its place, making folders as needed, and renames them all only once all are whole. So
/// whatever happens, no reader sees part of a file. Returns the error, if there is one.
std::optional<Diagnostic> replaceFiles(llvm::ArrayRef<OutputFile> files);

}  // namespace hlsl2x::pipeline
