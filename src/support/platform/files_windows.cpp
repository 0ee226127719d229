#include <algorithm>
#include <atomic>
#include <tuple>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>

#include "support/platform/files.h"
#include "support/platform/win32.h"

namespace hlsl2x::platform {
namespace {

namespace fs = llvm::sys::fs;
using llvm::ScopedFileHandle;

/// How long another program may keep a file to itself. Virus scanners and indexers let go well within it.
constexpr DWORD kPatienceMilliseconds = 2000;
constexpr DWORD kPauseMilliseconds = 10;
/// The most that one call reads or writes.
constexpr size_t kLargestTransfer = size_t{1} << 30;

std::atomic<unsigned> replacementsUnderWay = 0;
std::atomic<bool> isEnding = false;
thread_local unsigned replacementsOfThisThread = 0;

/// With the prefix that lifts the limit of 260 characters, if it needs one. Empty if it is not UTF-8.
std::wstring widen(const llvm::Twine& path) {
  llvm::SmallVector<wchar_t, MAX_PATH> wide;
  return llvm::sys::windows::widenPath(path, wide) ? std::wstring() : std::wstring(wide.begin(), wide.end());
}

/// It never keeps an editor from saving the file.
HANDLE open(const std::string& path, DWORD access, DWORD disposition = OPEN_EXISTING) {
  return CreateFileW(widen(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                     disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
}

std::error_code writeAll(HANDLE file, llvm::StringRef bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes = bytes.substr(count)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), kLargestTransfer)), &count, nullptr))
      return lastError();
  }
  return {};
}

/// The system's words for a sharing violation say more than "permission denied".
std::error_code heldByAnother() { return {ERROR_SHARING_VIOLATION, std::system_category()}; }

/// Waits until the file can be renamed over or else, as when fopen holds it, written in place.
std::error_code waitUntilReplaceable(const std::string& path, bool& onlyInPlace) {
  for (DWORD waited = 0;; waited += kPauseMilliseconds) {
    onlyInPlace = false;
    if (const ScopedFileHandle file(open(path, DELETE)); file || GetLastError() != ERROR_SHARING_VIOLATION) return {};
    onlyInPlace = true;
    if (const ScopedFileHandle file(open(path, GENERIC_WRITE)); file) return {};
    if (waited >= kPatienceMilliseconds) return heldByAnother();
    Sleep(kPauseMilliseconds);
  }
}

std::error_code resize(HANDLE file, uint64_t bytes) {
  FILE_END_OF_FILE_INFO end{};
  end.EndOfFile.QuadPart = static_cast<LONGLONG>(bytes);
  return SetFileInformationByHandle(file, FileEndOfFileInfo, &end, sizeof end) ? std::error_code() : lastError();
}

/// The size is changed first: that is what fails, with the old bytes whole, if the disk is full or the file is mapped.
std::error_code copyInPlace(const std::string& from, const std::string& to) {
  const std::optional<std::string> bytes = readRegularFile(from);
  if (!bytes) return lastError();
  const ScopedFileHandle file(open(to, GENERIC_WRITE));
  if (!file) return lastError();
  if (const std::error_code error = resize(file, bytes->size())) return error;
  return writeAll(file, *bytes);
}

void beginReplacement() {
  const bool continuesGroup = replacementsOfThisThread++ != 0;
  ++replacementsUnderWay;
  if (continuesGroup || !isEnding) return;
  --replacementsUnderWay;
  Sleep(INFINITE);
}

}  // namespace

void finishReplacements() {
  isEnding = true;
  while (replacementsUnderWay != 0) Sleep(1);
}

void closeFile(fs::file_t file) { CloseHandle(file); }

std::optional<std::string> readRegularFile(const std::string& path, MarkUsed mark) {
  const ScopedFileHandle file(open(path, GENERIC_READ));
  BY_HANDLE_FILE_INFORMATION status{};
  if (!file || GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &status)) return std::nullopt;
  std::string bytes((uint64_t{status.nFileSizeHigh} << 32) + status.nFileSizeLow, '\0');
  DWORD count = 0;
  for (size_t filled = 0; filled < bytes.size(); filled += count) {
    const auto wanted = static_cast<DWORD>(std::min(bytes.size() - filled, kLargestTransfer));
    if (!ReadFile(file, bytes.data() + filled, wanted, &count, nullptr) || count == 0) return std::nullopt;
  }
  const auto unmarked = std::chrono::system_clock::now() - llvm::sys::toTimePoint(status.ftLastAccessTime);
  if (mark == MarkUsed::Yes && unmarked > kTimeBetweenMarks) std::ignore = touch(path);
  return bytes;
}

std::error_code touch(const std::string& path) {
  const ScopedFileHandle file(open(path, FILE_WRITE_ATTRIBUTES));
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  return file && SetFileTime(file, nullptr, &now, &now) ? std::error_code() : lastError();
}

std::string comparableName(llvm::StringRef name) {
  // Windows drops dots and spaces from the end of a name.
  std::wstring wide;
  if (!llvm::ConvertUTF8toWide(name.rtrim(". "), wide)) return name.str();
  const int size = static_cast<int>(wide.size());
  LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, wide.data(), size, wide.data(), size);
  std::string upper;
  llvm::convertWideToUTF8(wide, upper);
  return upper;
}

// tmpfile may use the root of the drive, where users cannot write.
std::FILE* openScratchFile() {
  llvm::SmallString<128> path;
  if (fs::createTemporaryFile("hlsl2x", "", path)) return nullptr;
  return _wfopen(widen(path).c_str(), L"w+bTD");
}

std::string standardInputPath() {
  std::wstring wide(MAX_PATH, 0);
  const HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
  if (GetFileType(input) != FILE_TYPE_DISK) return {};
  const auto ask = [&] { return GetFinalPathNameByHandleW(input, wide.data(), static_cast<DWORD>(wide.size()), 0); };
  wide.resize(ask() + 1);
  wide.resize(ask());
  std::string path;
  llvm::convertWideToUTF8(wide, path);
  return path;
}

Destination findDestination(const std::string& path) {
  Destination found{.path = path};
  // To ask about a pipe would connect to it.
  const bool isDevice = path.starts_with(R"(\\.\)") || path.starts_with("//./");
  if (!isDevice && fs::status(path, found.status)) return found;
  found.kind = fs::is_regular_file(found.status) ? Destination::Kind::File : Destination::Kind::Stream;
  if (found.kind == Destination::Kind::Stream) return found;
  llvm::SmallString<128> target;
  if ((GetFileAttributesW(widen(path).c_str()) & FILE_ATTRIBUTE_REPARSE_POINT) != 0 && !fs::real_path(path, target))
    found.path = target.str();
  return found;
}

std::error_code writeToStream(const Destination& stream, llvm::StringRef bytes) {
  if (fs::is_directory(stream.status)) return std::make_error_code(std::errc::is_a_directory);
  const ScopedFileHandle file(open(stream.path, GENERIC_WRITE));
  return file ? writeAll(file, bytes) : lastError();
}

Replacement::~Replacement() {
  if (!temporary_.empty()) std::ignore = fs::remove(temporary_);
  if (!isUnderWay_) return;
  --replacementsOfThisThread;
  --replacementsUnderWay;
}

std::error_code Replacement::write(const Destination& destination, llvm::StringRef bytes, AfterPowerCut promise) {
  destination_ = destination.path;
  if (!std::exchange(isUnderWay_, true)) beginReplacement();
  const bool replaces = destination.kind == Destination::Kind::File;
  if (replaces) {
    // Version control marks so the files that are not checked out.
    if ((destination.status.permissions() & fs::owner_write) == 0)
      return std::make_error_code(std::errc::permission_denied);
    bool onlyInPlace = false;
    if (const std::error_code error = waitUntilReplaceable(destination_, onlyInPlace)) return error;
  }

  const auto createTemporary = [&] {
    for (;;) {
      std::string name = temporaryName();
      const HANDLE created = open(name, GENERIC_WRITE, CREATE_NEW);
      if (created != INVALID_HANDLE_VALUE) temporary_ = std::move(name);
      if (created != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS) return created;
    }
  };
  ScopedFileHandle file(createTemporary());
  if (!file && GetLastError() == ERROR_PATH_NOT_FOUND) {
    if (const std::error_code error = fs::create_directories(llvm::sys::path::parent_path(destination_))) return error;
    file = createTemporary();
  }
  if (!file) return lastError();
  if (const std::error_code error = writeAll(file, bytes)) return error;
  return replaces && promise == AfterPowerCut::OldOrNew && !FlushFileBuffers(file) ? lastError() : std::error_code();
}

std::error_code Replacement::commit() {
  bool onlyInPlace = false;
  if (const std::error_code error = waitUntilReplaceable(destination_, onlyInPlace)) return error;
  // LLVM's rename waits for a scanner of the new file, and moves an old one aside if that is open.
  const std::error_code error =
      onlyInPlace ? copyInPlace(temporary_, destination_) : fs::rename(temporary_, destination_);
  if (error) return error;
  if (!onlyInPlace) temporary_.clear();
  std::ignore = fs::getUniqueID(destination_, identity_);
  return {};
}

}  // namespace hlsl2x::platform
