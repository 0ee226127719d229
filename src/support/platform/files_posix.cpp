#include <cerrno>
#include <climits>
#include <cstdio>
#include <ctime>
#include <tuple>

#include <fcntl.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/Path.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/platform/files.h"
#include "support/platform/scope_exit.h"

#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

namespace hlsl2x::platform {
namespace {

namespace fs = llvm::sys::fs;
using llvm::errnoAsErrorCode;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// As many as Linux follows.
constexpr unsigned kMaxLinks = 40;

int openToRead(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK;
#ifdef O_NOATIME
  // Only a file's owner may ask for this.
  if (const int descriptor = open(path.c_str(), kFlags | O_NOATIME); descriptor >= 0 || errno != EPERM)
    return descriptor;
#endif
  return open(path.c_str(), kFlags);
}

std::error_code writeAll(int descriptor, llvm::StringRef bytes) {
  while (!bytes.empty()) {
    if (const ssize_t count = write(descriptor, bytes.data(), bytes.size()); count >= 0)
      bytes = bytes.substr(count);
    else if (errno != EINTR)
      return errnoAsErrorCode();
  }
  return {};
}

/// A network file system may report a failed write only here.
std::error_code closeAfter(std::error_code error, int descriptor) {
  return close(descriptor) != 0 && !error ? errnoAsErrorCode() : error;
}

/// "absent/../a" names nothing now, but would name "a" once the folders on its way were made.
std::string withoutAbsentFolders(llvm::StringRef path) {
  if (!path.contains("..")) return path.str();
  llvm::SmallString<128> direct;
  for (auto name = llvm::sys::path::begin(path); name != llvm::sys::path::end(path); ++name) {
    const bool leavesAbsentFolder = *name == ".." && !direct.empty() &&
                                    fs::access(direct, fs::AccessMode::Exist) == std::errc::no_such_file_or_directory;
    if (leavesAbsentFolder)
      direct.truncate(parent_path(direct).size());
    else if (*name != ".")
      llvm::sys::path::append(direct, *name);
  }
  return direct.empty() ? "." : direct.str().str();
}

/// Whether the path is an entry in a process's folder of descriptors. If that process is ours, notes the descriptor.
bool namesDescriptor(Destination& destination) {
  int number = 0;
  if (filename(destination.path).getAsInteger(10, number)) return false;
  llvm::SmallString<64> folder;
  if (fs::real_path(parent_path(destination.path).empty() ? "." : parent_path(destination.path), folder)) return false;
  const bool isInProc = folder.starts_with("/proc/") && folder.ends_with("/fd");
  if (folder == "/dev/fd" || (isInProc && folder.starts_with("/proc/" + std::to_string(getpid()) + "/")))
    destination.descriptor = number;
  return isInProc || destination.descriptor;
}

/// False if it cannot be read.
bool followLink(std::string& path) {
  char buffer[PATH_MAX];
  const ssize_t length = readlink(path.c_str(), buffer, sizeof buffer);
  if (length <= 0) return false;
  const std::string target(buffer, length);
  path = target[0] == '/' ? target : path.substr(0, path.size() - filename(path).size()) + target;
  return true;
}

/// Only root may give a file away, but a member of a group may keep the group.
void takeOwnerAndMode(int descriptor, const struct stat& created, const fs::file_status& old) {
  auto mode = static_cast<mode_t>(old.permissions());
  const bool isOtherOwner = created.st_uid != old.getUser() || created.st_gid != old.getGroup();
  if (isOtherOwner && fchown(descriptor, old.getUser(), old.getGroup()) != 0) {
    std::ignore = fchown(descriptor, created.st_uid, old.getGroup());
    mode &= ~(S_ISUID | S_ISGID);
  }
  // It fails on file systems that have no modes.
  if ((created.st_mode & ~S_IFMT) != mode) std::ignore = fchmod(descriptor, mode);
}

/// Whether a rename over a file is safe without a flush, which takes several times as long as a small compile. ext4
/// writes the data before it commits such a rename (its auto_da_alloc), though its makers promise that only for small
/// files. Nothing in tmpfs outlasts the power.
bool renameWritesDataFirst([[maybe_unused]] int descriptor, [[maybe_unused]] size_t bytes) {
#ifdef __linux__
  constexpr size_t kSmallFile = size_t{1} << 20;
  struct statfs system{};
  if (fstatfs(descriptor, &system) != 0) return false;
  return system.f_type == TMPFS_MAGIC || (system.f_type == EXT4_SUPER_MAGIC && bytes <= kSmallFile);
#else
  return false;
#endif
}

std::error_code flush(int descriptor) {
#ifdef F_BARRIERFSYNC
  // Apple's fsync leaves the drive free to reorder the data and the rename.
  if (fcntl(descriptor, F_BARRIERFSYNC) == 0) return {};
#endif
  // EINVAL: the file system has no way to flush.
  return fsync(descriptor) == 0 || errno == EINVAL ? std::error_code() : errnoAsErrorCode();
}

}  // namespace

void closeFile(fs::file_t file) { close(file); }

std::optional<std::string> readRegularFile(const std::string& path, MarkUsed mark) {
  const int descriptor = openToRead(path);
  if (descriptor < 0) return std::nullopt;
  const ScopeExit closing([&] { close(descriptor); });
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  std::string bytes(status.st_size, '\0');
  for (size_t filled = 0; filled < bytes.size();) {
    const ssize_t count = read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (count <= 0) return std::nullopt;
    filled += count;
  }
  if (mark == MarkUsed::Yes && std::time(nullptr) - status.st_atime > kTimeBetweenMarks.count())
    futimens(descriptor, nullptr);
  return bytes;
}

std::error_code touch(const std::string& path) {
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 ? std::error_code() : errnoAsErrorCode();
}

std::string comparableName(llvm::StringRef name) {
#ifdef __APPLE__
  return name.lower();
#else
  return name.str();
#endif
}

std::FILE* openScratchFile() { return std::tmpfile(); }

std::string standardInputPath() { return "/dev/stdin"; }

Destination findDestination(const std::string& path) {
  Destination found{.path = path};
  for (unsigned links = 0; links <= kMaxLinks; ++links) {
    found.path = withoutAbsentFolders(found.path);
    if (namesDescriptor(found)) break;
    if (fs::status(found.path, found.status, /*follow=*/false)) return found;
    if (fs::is_regular_file(found.status)) {
      found.kind = Destination::Kind::File;
      return found;
    }
    if (!fs::is_symlink_file(found.status) || !followLink(found.path)) break;
  }
  // A folder or a loop of links ends here too, and opening it then gives the system's reason.
  found.kind = Destination::Kind::Stream;
  std::ignore = fs::status(found.path, found.status);
  return found;
}

std::error_code writeToStream(const Destination& stream, llvm::StringRef bytes) {
  // Opened again, it would have a position of its own, and what others write later would land on top of this.
  if (stream.descriptor) return writeAll(*stream.descriptor, bytes);
  const int descriptor = open(stream.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  return descriptor < 0 ? errnoAsErrorCode() : closeAfter(writeAll(descriptor, bytes), descriptor);
}

Replacement::~Replacement() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

std::error_code Replacement::write(const Destination& destination, llvm::StringRef bytes, AfterPowerCut promise) {
  destination_ = destination.path;
  const bool replaces = destination.kind == Destination::Kind::File;
  const unsigned mode = replaces ? destination.status.permissions() & fs::all_all : fs::all_read | fs::all_write;
  const auto createTemporary = [&] {
    for (;;) {
      std::string name = temporaryName();
      const int created = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
      if (created >= 0) temporary_ = std::move(name);
      if (created >= 0 || errno != EEXIST) return created;
    }
  };
  int descriptor = createTemporary();
  if (descriptor < 0 && errno == ENOENT) {
    if (const std::error_code error = fs::create_directories(parent_path(destination_), true, fs::all_all))
      return error;
    descriptor = createTemporary();
  }
  if (descriptor < 0) return errnoAsErrorCode();

  std::error_code error = writeAll(descriptor, bytes);
  struct stat created{};
  if (!error && fstat(descriptor, &created) != 0) error = errnoAsErrorCode();
  identity_ = fs::UniqueID(created.st_dev, created.st_ino);
  if (!error && replaces) {
    takeOwnerAndMode(descriptor, created, destination.status);
    if (promise == AfterPowerCut::OldOrNew && !renameWritesDataFirst(descriptor, bytes.size()))
      error = flush(descriptor);
  }
  return closeAfter(error, descriptor);
}

std::error_code Replacement::commit() {
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) return errnoAsErrorCode();
  temporary_.clear();
  return {};
}

}  // namespace hlsl2x::platform
