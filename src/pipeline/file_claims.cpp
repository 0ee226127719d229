#include "pipeline/file_claims.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/file_cache.h"
#include "support/platform/files.h"

namespace hlsl2x::pipeline {

namespace fs = llvm::sys::fs;

void FileClaims::addSource(const std::string& path) { add(path, {Use::Source, 0}); }

std::optional<FileClaims::Claim> FileClaims::addOutput(const std::string& path, size_t owner) {
  return add(path, {Use::Output, owner});
}

std::optional<FileClaims::Claim> FileClaims::add(const std::string& path, Claim claim) {
  const platform::Destination place = platform::findDestination(path);
  const bool isFile = fs::is_regular_file(place.status);
  if (place.kind == platform::Destination::Kind::Stream) {
    if (!isFile) return std::nullopt;
    if (claim.use == Use::Output) claim.use = Use::Stream;
  }
  // Hard links are told apart by name, since replacing one leaves the others as they were.
  const bool hasOneName = isFile && place.status.getLinkCount() == 1;
  const auto [earlier, isNew] =
      claims_.try_emplace(hasOneName ? identityText(place.status.getUniqueID()) : keyByName(place.path), claim);
  if (isNew || (earlier->second.use == claim.use && claim.use != Use::Output)) return std::nullopt;
  return earlier->second;
}

std::string FileClaims::keyByName(llvm::StringRef path) {
  const std::string& folder = keyOfFolder(llvm::sys::path::parent_path(path));
  const llvm::StringRef name = llvm::sys::path::filename(path);
  return name == "." ? folder : folder + "/" + platform::comparableName(name);
}

const std::string& FileClaims::keyOfFolder(llvm::StringRef folder) {
  const auto [entry, isNew] = folderKeys_.try_emplace(folder, folder.str());
  std::string& key = entry->second;
  if (!isNew) return key;
  fs::UniqueID identity{};
  const std::error_code error = fs::getUniqueID(folder.empty() ? "." : folder, identity);
  if (!error)
    key = identityText(identity);
  else if (error == std::errc::no_such_file_or_directory)
    key = keyByName(platform::findDestination(folder.str()).path);
  return key;
}

}  // namespace hlsl2x::pipeline
