#include "pipeline/output_files.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::pipeline {
namespace {

using DestinationKind = platform::Destination::Kind;

std::error_code commit(PlacedFile& placed, platform::Replacement& replacement, platform::AfterPowerCut promise) {
  if (placed.isUnchanged) {
    if (!platform::touch(placed.place.path)) return {};
    // Another user's file can be replaced, though not given a date.
    if (const std::error_code error = replacement.write(placed.place, placed.file.bytes, promise)) return error;
  }
  if (const std::error_code error = replacement.commit()) return error;
  placed.identity = replacement.identity();
  return {};
}

}  // namespace

Diagnostic cannotWrite(const std::string& path, const llvm::Twine& reason) {
  return {.name = "cannot-write", .message = ("cannot write '" + path + "': " + reason).str()};
}

PlacedFile::PlacedFile(OutputFile output) : file(std::move(output)), place(platform::findDestination(file.path)) {
  if (llvm::sys::fs::is_regular_file(place.status)) identity = place.status.getUniqueID();
  isUnchanged = place.kind == DestinationKind::File && place.status.getSize() == file.bytes.size() &&
                platform::readRegularFile(place.path) == file.bytes;
}

std::optional<Diagnostic> writeFiles(llvm::MutableArrayRef<PlacedFile> files, platform::AfterPowerCut promise) {
  std::vector<platform::Replacement> replacements(files.size());
  for (const auto& [placed, replacement] : llvm::zip(files, replacements)) {
    if (placed.isUnchanged || placed.place.kind == DestinationKind::Stream) continue;
    if (const std::error_code error = replacement.write(placed.place, placed.file.bytes, promise))
      return cannotWrite(placed.file.path, error.message());
  }
  // Before any rename, since a stream is the likelier to fail.
  for (const PlacedFile& placed : files) {
    if (placed.place.kind != DestinationKind::Stream) continue;
    if (const std::error_code error = platform::writeToStream(placed.place, placed.file.bytes))
      return cannotWrite(placed.file.path, error.message());
  }
  for (const auto& [placed, replacement] : llvm::zip(files, replacements)) {
    if (placed.place.kind == DestinationKind::Stream) continue;
    if (const std::error_code error = commit(placed, replacement, promise))
      return cannotWrite(placed.file.path, error.message());
  }
  return std::nullopt;
}

}  // namespace hlsl2x::pipeline
