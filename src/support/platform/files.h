// Reading and replacing files, where systems differ or where LLVM's calls cost a small compile too much.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <system_error>

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace hlsl2x::platform {

/// As LLVM's closeFile, which makes three system calls.
void closeFile(llvm::sys::fs::file_t file);

/// Whether a read is to leave its date on the file, for a cache that drops what was used least recently.
enum class MarkUsed : bool { No, Yes };
/// Writing down each read would take as long as the reads themselves.
inline constexpr std::chrono::seconds kTimeBetweenMarks = std::chrono::hours(12);

/// The bytes of a regular file, or nothing if it cannot be read. It never waits for a pipe.
std::optional<std::string> readRegularFile(const std::string& path, MarkUsed mark = MarkUsed::No);

/// Gives a file the present date.
std::error_code touch(const std::string& path);

/// A name in the form in which the system's usual file system compares names.
std::string comparableName(llvm::StringRef name);

/// Whether "C:/a" and "//server/share" have their meaning on Windows here.
inline constexpr bool kHasWindowsRoots = llvm::sys::path::is_style_windows(llvm::sys::path::Style::native);

/// A new file for reading and writing, which goes when it is closed. Null if there can be none.
std::FILE* openScratchFile();

/// A path that leads to whatever standard input reads, or an empty one if the system has none.
std::string standardInputPath();

/// What writing to a path would reach.
struct Destination {
  enum class Kind : uint8_t {
    Absent,
    File,
    Stream,  ///< A device, a pipe, or an open descriptor such as /dev/stdout. It is written to, never replaced.
  };

  Kind kind = Kind::Absent;
  std::string path;                   ///< With its last name followed through links.
  llvm::sys::fs::file_status status;  ///< Of the file, or of what the stream leads to.
  std::optional<int> descriptor;      ///< If the stream is one that this process has open.
};

Destination findDestination(const std::string& path);

std::error_code writeToStream(const Destination& stream, llvm::StringRef bytes);

/// What must hold if the power fails just after a file is replaced.
enum class AfterPowerCut : bool {
  OldOrNew,
  Anything,  ///< For a file that has a checksum, and that can be made again.
};

/// A file's new contents, in a temporary file beside it, which is removed unless `commit` puts it in the file's place.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement();

  /// Makes the folders on the way. The new file gets the old one's mode and, where that is allowed, its owner.
  /// On Windows it first waits a while for programs that hold the old file open, so that `commit` seldom fails.
  std::error_code write(const Destination& destination, llvm::StringRef bytes, AfterPowerCut promise);
  std::error_code commit();

  /// The new file's, once it is committed.
  llvm::sys::fs::UniqueID identity() const { return identity_; }

 private:
  /// A name beside the destination, which is seldom the same twice.
  std::string temporaryName() const;

  std::string destination_, temporary_;
  llvm::sys::fs::UniqueID identity_{};
#ifdef _WIN32
  bool isUnderWay_ = false;
#endif
};

}  // namespace hlsl2x::platform
