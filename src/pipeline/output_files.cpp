// These are the system's own calls: LLVM's add a dozen more to each file, which a small shader's time would show.
#include "pipeline/output_files.h"

#include <chrono>
#include <cstdio>
#include <ctime>

#include <fcntl.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hlsl2x::pipeline {
namespace {

namespace fs = llvm::sys::fs;
using llvm::errnoAsErrorCode;
using llvm::sys::path::filename;

/// Writing down each read would take as long as the reads themselves.
constexpr std::time_t kSecondsBetweenMarks = std::time_t{12} * 60 * 60;
/// Leaves room for a suffix in the 255 bytes that a name may have.
constexpr size_t kMaxTemporaryStem = 200;

int openToRead(const std::string& path) {
  // Not blocking, since an output may be a pipe.
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
#ifdef O_NOATIME
  // Only a file's owner may ask for this.
  if (const int descriptor = open(path.c_str(), kFlags | O_NOATIME); descriptor >= 0 || errno != EPERM)
    return descriptor;
#endif
  return open(path.c_str(), kFlags);
}

std::error_code writeFile(const std::string& path, int flags, llvm::StringRef bytes) {
  const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | flags, 0666);
  if (descriptor < 0) return errnoAsErrorCode();
  std::error_code error;
  while (!bytes.empty() && !error) {
    if (const ssize_t count = write(descriptor, bytes.data(), bytes.size()); count >= 0)
      bytes = bytes.substr(count);
    else if (errno != EINTR)
      error = errnoAsErrorCode();
  }
  return close(descriptor) != 0 && !error ? errnoAsErrorCode() : error;
}

/// A file's new contents, waiting beside it. They are removed unless `commit` puts them in its place.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  std::error_code write(const OutputFile& file) {
    destination_ = file.path;
    fs::file_status status;
    exists_ = !fs::status(file.path, status, /*follow=*/false);
    if (exists_ && !fs::is_regular_file(status)) {
      // A link keeps pointing where it did; a device or a pipe cannot be replaced, only written to.
      if (!fs::is_regular_file(file.path) || fs::real_path(file.path, destination_))
        return writeFile(file.path, O_TRUNC, file.bytes);
    }
    std::error_code error = writeTemporary(file.bytes);
    if (error != std::errc::no_such_file_or_directory) return error;
    error = fs::create_directories(llvm::sys::path::parent_path(destination_), true, fs::all_all);
    return error ? error : writeTemporary(file.bytes);
  }

  std::error_code commit() {
    if (temporary_.empty()) return {};
#ifdef RENAME_EXCHANGE
    // As atomic as a rename, but ext4 answers a rename over a file by writing to the disk at once, which takes a
    // tenth of a whole compile. The old contents are now the temporary file, and go with it.
    if (exists_ && renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, destination_.c_str(), RENAME_EXCHANGE) == 0)
      return {};
#endif
    const std::error_code error = fs::rename(temporary_, destination_);
    if (!error) temporary_.clear();
    return error;
  }

 private:
  std::error_code writeTemporary(llvm::StringRef bytes) {
    const size_t nameStart = destination_.size() - filename(destination_).size();
    const llvm::StringRef stem = destination_.str().take_front(nameStart + kMaxTemporaryStem);
    std::error_code error;
    do {
      const auto now = std::chrono::steady_clock::now().time_since_epoch();
      temporary_ = (stem + "." + llvm::utohexstr(now.count()) + ".tmp").str();
      error = writeFile(temporary_, O_EXCL, bytes);
    } while (error == std::errc::file_exists);
    return error;
  }

  llvm::SmallString<128> destination_;
  std::string temporary_;
  bool exists_ = false;
};

Diagnostic cannotWrite(const std::string& path, const std::string& reason) {
  return {.name = "cannot-write", .message = "cannot write '" + path + "': " + reason};
}

/// Comparing the names first spares the disk nearly always.
bool isSameFile(const std::string& first, const std::string& second) {
  if (filename(first) != filename(second)) return false;
  return fs::exists(first) ? fs::is_regular_file(first) && fs::equivalent(first, second) : first == second;
}

}  // namespace

std::optional<std::string> readBytes(const std::string& path, MarkUsed mark) {
  const int descriptor = openToRead(path);
  if (descriptor < 0) return std::nullopt;
  const llvm::scope_exit closing([&] { close(descriptor); });
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::string bytes(status.st_size, '\0');
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count <= 0) return std::nullopt;
    filled += count;
  }
  if (mark == MarkUsed::Yes && std::time(nullptr) - status.st_atime > kSecondsBetweenMarks)
    futimens(descriptor, nullptr);
  return bytes;
}

bool isInPlace(const OutputFile& file) { return readBytes(file.path) == file.bytes; }

std::optional<Diagnostic> findClash(llvm::ArrayRef<OutputFile> files, llvm::ArrayRef<std::string> inputs) {
  for (const auto& [index, file] : llvm::enumerate(files)) {
    const auto isThisFile = [&path = file.path](const std::string& other) { return isSameFile(path, other); };
    if (llvm::any_of(inputs, isThisFile)) return cannotWrite(file.path, "it is also an input");
    if (llvm::any_of(files.take_front(index), [&](const OutputFile& other) { return isThisFile(other.path); }))
      return cannotWrite(file.path, "two outputs have this name");
  }
  return std::nullopt;
}

std::optional<Diagnostic> replaceFiles(llvm::ArrayRef<OutputFile> files) {
  std::vector<Replacement> replacements(files.size());
  for (const auto& [replacement, file] : llvm::zip(replacements, files)) {
    if (const std::error_code error = replacement.write(file)) return cannotWrite(file.path, error.message());
  }
  for (const auto& [replacement, file] : llvm::zip(replacements, files)) {
    if (const std::error_code error = replacement.commit()) return cannotWrite(file.path, error.message());
  }
  return std::nullopt;
}

}  // namespace hlsl2x::pipeline
