#pragma once

#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/Twine.h>

#include "hlsl2x/diagnostic.h"
#include "support/platform/files.h"

namespace hlsl2x::pipeline {

struct OutputFile {
  std::string path;
  std::string bytes;
};

Diagnostic cannotWrite(const std::string& path, const llvm::Twine& reason);

/// An output, and what is in its place now.
struct PlacedFile {
  explicit PlacedFile(OutputFile output);

  /// Whether writing it would take nothing away: its place is empty, or has the same bytes.
  bool isHarmless() const { return isUnchanged || place.kind == platform::Destination::Kind::Absent; }

  OutputFile file;
  platform::Destination place;
  bool isUnchanged = false;
  std::optional<llvm::sys::fs::UniqueID> identity;  ///< Of the regular file in that place, if there is one.
};

/// Writes each file beside its place, making folders as needed, and renames them all only once all are whole. So
/// whatever happens, no reader sees part of a file. An unchanged file only gets the present date. Returns the error,
/// if there is one.
///
/// This replaces whatever is there. A run's outputs go through a Delivery, which keeps them off its inputs.
std::optional<Diagnostic> writeFiles(llvm::MutableArrayRef<PlacedFile> files,
                                     platform::AfterPowerCut promise = platform::AfterPowerCut::OldOrNew);

}  // namespace hlsl2x::pipeline
