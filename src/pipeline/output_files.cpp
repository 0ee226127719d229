#include "pipeline/output_files.h"

#include <cstdio>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

#ifdef __linux__
#include <fcntl.h>
#endif

namespace hlsl2x::pipeline {
namespace {

namespace fs = llvm::sys::fs;

std::error_code writeAndClose(llvm::raw_fd_ostream& file, llvm::StringRef bytes) {
  file.SetUnbuffered();
  file << bytes;
  file.close();
  const std::error_code error = file.error();
  file.clear_error();
  return error;
}

/// A file's new contents, waiting beside it. They are removed unless `commit` puts them in its place.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) std::ignore = fs::remove(temporary_);
  }

  std::error_code write(const OutputFile& file) {
    destination_ = file.path;
    fs::file_status status;
    exists_ = !fs::status(file.path, status, /*follow=*/false);
    if (exists_ && !fs::is_regular_file(status)) {
      // A link keeps pointing where it did; a device or a pipe cannot be replaced, only written to.
      if (!fs::is_regular_file(file.path) || fs::real_path(file.path, destination_)) return writeInPlace(file);
    }
    int descriptor = -1;
    std::error_code error = createTemporary(descriptor);
    if (error == std::errc::no_such_file_or_directory) {
      error = fs::create_directories(llvm::sys::path::parent_path(destination_), true, fs::all_all);
      if (!error) error = createTemporary(descriptor);
    }
    if (error) return error;
    llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
    return writeAndClose(out, file.bytes);
  }

  std::error_code commit() {
    if (temporary_.empty()) return {};
#if defined(__linux__) && defined(RENAME_EXCHANGE)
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
  static std::error_code writeInPlace(const OutputFile& file) {
    std::error_code error;
    llvm::raw_fd_ostream out(file.path, error);
    return error ? error : writeAndClose(out, file.bytes);
  }

  /// Not `createUniqueFile`, which would also replace a '%' in the folder's name.
  std::error_code createTemporary(int& descriptor) {
    std::error_code error;
    do {
      llvm::SmallString<32> suffix;
      fs::createUniquePath(".%%%%%%.tmp", suffix, /*MakeAbsolute=*/false);
      temporary_ = (destination_ + suffix).str();
      error = fs::openFileForWrite(temporary_, descriptor, fs::CD_CreateNew);
    } while (error == std::errc::file_exists);
    if (error) temporary_.clear();
    return error;
  }

  llvm::SmallString<128> destination_;
  std::string temporary_;
  bool exists_ = false;
};

Diagnostic cannotWrite(const std::string& path, std::error_code error) {
  return {.name = "cannot-write", .message = "cannot write '" + path + "': " + error.message()};
}

}  // namespace

std::unique_ptr<llvm::MemoryBuffer> readBytes(const std::string& path) {
  // Volatile, so that it is not mapped: another program could cut the file short.
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/true, /*IsVolatile=*/true);
  return file ? std::move(*file) : nullptr;
}

bool isInPlace(const OutputFile& file) {
  const auto present = readBytes(file.path);
  return present && present->getBuffer() == file.bytes;
}

std::optional<Diagnostic> replaceFiles(llvm::ArrayRef<OutputFile> files) {
  std::vector<Replacement> replacements(files.size());
  for (size_t index = 0; index < files.size(); ++index) {
    if (const std::error_code error = replacements[index].write(files[index]))
      return cannotWrite(files[index].path, error);
  }
  for (size_t index = 0; index < files.size(); ++index) {
    if (const std::error_code error = replacements[index].commit()) return cannotWrite(files[index].path, error);
  }
  return std::nullopt;
}

}  // namespace hlsl2x::pipeline
