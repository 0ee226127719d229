// The paths of a workspace are absolute, with forward slashes and without `.` or `..`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <llvm/ADT/StringRef.h>

namespace hlsl2x::editor {

inline constexpr llvm::StringLiteral kManifestName = "shaders.json";
inline constexpr llvm::StringLiteral kToolConfigName = "shadertoolsconfig.json";

/// What a file's name says of it.
enum class FileRole : uint8_t {
  Shader,        ///< HLSL that may be compiled by itself.
  Header,        ///< HLSL that is meant to be included.
  SharedHeader,  ///< As a rule C++, which matters only if a shader includes it.
  Manifest,
  Other,
};

FileRole roleOfFile(llvm::StringRef path);

/// `path` in the workspace's form. If it is relative, it starts at `folder`.
std::string normalPath(llvm::StringRef path, llvm::StringRef folder = {});
/// Empty for a root.
llvm::StringRef folderOf(llvm::StringRef path);
llvm::StringRef fileNameOf(llvm::StringRef path);
bool isUnder(llvm::StringRef path, llvm::StringRef folder);

/// How far it is from one file to another. To leave a folder counts for more than to enter any number.
size_t distanceBetween(llvm::StringRef from, llvm::StringRef to);
/// How many names at the end of the two paths are the same in any letter case.
size_t sharedEnding(llvm::StringRef first, llvm::StringRef second);

}  // namespace hlsl2x::editor
