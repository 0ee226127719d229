#include "editor/files.h"

namespace hlsl2x::editor {

void Files::overlay(llvm::StringRef path, std::string text) {
  overlays_[path] = std::make_shared<SourceFile>(path.str(), std::move(text));
}

void Files::removeOverlay(llvm::StringRef path) {
  overlays_.erase(path);
  changedOnDisk(path);
}

void Files::changedOnDisk(llvm::StringRef path) { fromDisk_.erase(path); }

std::shared_ptr<const SourceFile> Files::find(llvm::StringRef path) {
  if (const auto open = overlays_.find(path); open != overlays_.end()) return open->second;
  const auto [entry, isNew] = fromDisk_.try_emplace(path);
  if (!isNew) return entry->second;
  std::shared_ptr<const SourceFile> file = SourceFile::read(path.str(), path.str());
  if (file->fault() != SourceFile::Fault::Unreadable) entry->second = std::move(file);
  return entry->second;
}

}  // namespace hlsl2x::editor
