#include "support/file_cache.h"

#include <algorithm>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "support/platform/files.h"
#include "support/platform/scope_exit.h"
#include "support/windows_paths.h"

namespace hlsl2x {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr llvm::StringLiteral kUtf8Mark = "\xEF\xBB\xBF";
/// A program that generates its includes may never use a path twice.
constexpr size_t kMaxPooledBytes = size_t{32} << 20;

bool isUtf16(llvm::StringRef bytes) { return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}); }

/// The first carriage return from `from` on that ends a line by itself. Several before a line feed, which a file has
/// once it was converted twice, belong to that line end.
size_t findLoneReturn(llvm::StringRef text, size_t from = 0) {
  for (size_t at = text.find('\r', from); at != llvm::StringRef::npos;) {
    const size_t next = text.find_first_not_of('\r', at);
    if (!text.substr(next).starts_with("\n")) return at;
    at = text.find('\r', next);
  }
  return llvm::StringRef::npos;
}

std::string withoutLoneReturns(std::string text) {
  for (size_t at = findLoneReturn(text); at != llvm::StringRef::npos; at = findLoneReturn(text, at)) {
    while (text[at] == '\r') text[at++] = '\n';
  }
  return text;
}

/// Stops just past the size limit, so that an endless device is refused like a huge file.
std::unique_ptr<SourceFile> readOpenFile(std::string filePath, fs::file_t file) {
  fs::file_status status;
  if (const std::error_code error = fs::status(file, status))
    return std::make_unique<SourceFile>(std::move(filePath), error);
  std::string identity = identityText(status.getUniqueID());
  const bool knownSize = fs::is_regular_file(status) && status.getSize() != 0;
  std::string bytes;
  size_t filled = 0;
  while (filled <= kMaxFileSize && !(knownSize && filled == status.getSize())) {
    if (filled == bytes.size())
      bytes.resize(std::min<uint64_t>(knownSize ? status.getSize() : filled * 2 + 4096, kMaxFileSize + 1));
    llvm::Expected<size_t> count = fs::readNativeFile(file, {bytes.data() + filled, bytes.size() - filled});
    if (!count)
      return std::make_unique<SourceFile>(std::move(filePath), llvm::errorToErrorCode(count.takeError()), identity);
    if (*count == 0) break;
    filled += *count;
  }
  bytes.resize(filled);
  return std::make_unique<SourceFile>(std::move(filePath), std::move(bytes), std::move(identity));
}

/// A folder is no file: `#include <filter>` goes on to the next place if it meets one. Windows calls a name
/// that no file can have invalid.
bool meansAbsent(std::error_code error) {
  return error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory ||
         error == std::errc::is_a_directory || error == std::errc::filename_too_long ||
         error == std::errc::invalid_argument;
}

}  // namespace

std::string identityText(fs::UniqueID identity) {
  return std::to_string(identity.getDevice()) + ":" + std::to_string(identity.getFile());
}

SourceFile::SourceFile(std::string path, std::string bytes, std::string identity)
    : path_(std::move(path)), identity_(std::move(identity)), bytes_(std::move(bytes)), text_(bytes_) {
  if (bytes_.size() > kMaxFileSize) {
    fault_ = Fault::TooLarge;
    text_ = "";
  } else if (isUtf16(bytes_)) {
    if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef<char>(bytes_.data(), bytes_.size()), converted_))
      fault_ = Fault::BadUtf16;
    text_ = converted_;
  }
  text_.consume_front(kUtf8Mark);
  if (findLoneReturn(text_) != llvm::StringRef::npos) {
    converted_ = withoutLoneReturns(text_.str());
    text_ = converted_;
  }
}

SourceFile::SourceFile(std::string path, std::error_code error, std::string identity)
    : path_(std::move(path)), identity_(std::move(identity)), text_(""), fault_(Fault::Unreadable), error_(error) {}

std::unique_ptr<SourceFile> SourceFile::read(std::string path, const std::string& onDisk) {
  llvm::Expected<fs::file_t> file = fs::openNativeFile(onDisk, fs::CD_OpenExisting, fs::FA_Read, fs::OF_None);
  if (std::error_code error = llvm::errorToErrorCode(file.takeError())) {
    fs::file_status status;
    if (meansAbsent(error) || fs::status(onDisk, status)) return std::make_unique<SourceFile>(std::move(path), error);
    if (fs::is_directory(status)) error = std::make_error_code(std::errc::is_a_directory);
    return std::make_unique<SourceFile>(std::move(path), error, identityText(status.getUniqueID()));
  }
  const ScopeExit closing([&] { platform::closeFile(*file); });
  return readOpenFile(std::move(path), *file);
}

std::unique_ptr<SourceFile> SourceFile::readStandardInput() { return readOpenFile("-", fs::getStdinHandle()); }

bool SourceFile::isAbsent() const { return meansAbsent(error_); }

const std::vector<uint32_t>& SourceFile::lineStarts() const {
  const std::lock_guard lock(mutex_);
  if (lineStarts_.empty()) {
    lineStarts_.push_back(0);
    for (size_t end = text_.find('\n'); end != llvm::StringRef::npos; end = text_.find('\n', end + 1))
      lineStarts_.push_back(end + 1);
  }
  return lineStarts_;
}

uint32_t SourceFile::lineOf(uint32_t offset) const {
  const std::vector<uint32_t>& starts = lineStarts();
  return std::upper_bound(starts.begin(), starts.end(), offset) - starts.begin();
}

llvm::StringRef SourceFile::lineText(uint32_t line) const {
  const std::vector<uint32_t>& starts = lineStarts();
  return text_.slice(starts[line - 1], line < starts.size() ? starts[line] : text_.size()).rtrim("\r\n");
}

Digest SourceFile::digest() const {
  const std::lock_guard lock(mutex_);
  if (!digest_) digest_ = chain(digestOf(path_), digestOf(bytes_));
  return *digest_;
}

const void* SourceFile::tokens(llvm::function_ref<std::shared_ptr<const void>()> lex) const {
  const std::lock_guard lock(mutex_);
  if (!tokens_) tokens_ = lex();
  return tokens_.get();
}

std::shared_ptr<const SourceFile> SourcePool::share(std::shared_ptr<const SourceFile> file) {
  if (!file || file->fault() != SourceFile::Fault::None) return file;
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const SourceFile> earlier = files_.lookup(file->path());
  if (earlier && earlier->identity() == file->identity() && earlier->bytes() == file->bytes()) return earlier;
  bytes_ += sizeof(SourceFile) + file->bytes().size();
  if (bytes_ > kMaxPooledBytes) {
    files_.clear();
    bytes_ = file->bytes().size();
  }
  return files_[file->path()] = file;
}

std::string FileCache::onDisk(llvm::StringRef filePath) const {
  if (folder_.empty() || isRooted(filePath)) return filePath.empty() ? "." : filePath.str();
  return folder_ + "/" + filePath.str();
}

std::unique_ptr<SourceFile> FileCache::read(const std::string& filePath) const {
  if (reader_) {
    llvm::SmallString<128> plain(filePath);
    path::remove_dots(plain, true, kSlashStyle);
    std::string asked = pool_ ? filePath : std::string(plain);
    std::optional<std::string> bytes = reader_(asked);
    return bytes ? std::make_unique<SourceFile>(std::move(asked), std::move(*bytes), std::string(plain)) : nullptr;
  }
  std::unique_ptr<SourceFile> file = SourceFile::read(filePath, onDisk(filePath));
  return file->isAbsent() ? nullptr : std::move(file);
}

const SourceFile* FileCache::find(llvm::StringRef filePath) {
  {
    const std::lock_guard lock(mutex_);
    if (auto known = files_.find(filePath); known != files_.end()) return known->second.get();
  }
  std::shared_ptr<const SourceFile> file = provider_.find ? provider_.find(filePath, false) : read(filePath.str());
  if (pool_) file = pool_->share(std::move(file));
  const std::lock_guard lock(mutex_);
  if (file) pathsByIdentity_.try_emplace(file->identity(), onDisk(filePath));
  return files_.try_emplace(filePath, std::move(file)).first->second.get();
}

void FileCache::noteRead(const std::string& pathOnDisk) {
  fs::UniqueID identity{};
  if (fs::getUniqueID(pathOnDisk, identity)) return;
  const std::lock_guard lock(mutex_);
  pathsByIdentity_.try_emplace(identityText(identity), pathOnDisk);
}

std::optional<std::string> FileCache::pathRead(fs::UniqueID identity) {
  const std::lock_guard lock(mutex_);
  const auto known = pathsByIdentity_.find(identityText(identity));
  if (known == pathsByIdentity_.end()) return std::nullopt;
  // An editor may have replaced the file since, and the system given its identity to another.
  fs::UniqueID present{};
  if (fs::getUniqueID(known->second, present) || present != identity) return std::nullopt;
  return known->second;
}

std::optional<std::string> FileCache::matchName(llvm::StringRef folder, llvm::StringRef name) {
  const std::lock_guard lock(mutex_);
  const auto [listing, isNew] = listings_.try_emplace(folder);
  std::vector<std::string>& names = listing->second;
  if (isNew) {
    std::error_code error;
    for (fs::directory_iterator entry(onDisk(folder), error), end; !error && entry != end; entry.increment(error))
      names.emplace_back(path::filename(entry->path()));
    std::sort(names.begin(), names.end());
  }
  if (std::binary_search(names.begin(), names.end(), name)) return name.str();
  for (const std::string& candidate : names)
    if (name.equals_insensitive(candidate)) return candidate;
  return std::nullopt;
}

const SourceFile* FileCache::findIgnoringCase(llvm::StringRef filePath) {
  if (reader_) return nullptr;
  {
    const std::lock_guard lock(mutex_);
    if (auto known = foundIgnoringCase_.find(filePath); known != foundIgnoringCase_.end()) return known->second;
  }
  const SourceFile* file = searchIgnoringCase(filePath);
  const std::lock_guard lock(mutex_);
  return foundIgnoringCase_[filePath] = file;
}

const SourceFile* FileCache::searchIgnoringCase(llvm::StringRef filePath) {
  if (provider_.find) {
    const std::shared_ptr<const SourceFile> file = provider_.find(filePath, true);
    return file ? find(file->path()) : nullptr;
  }
  llvm::SmallString<128> wanted(filePath);
  path::remove_dots(wanted, true, kSlashStyle);
  // Only the part that does not exist as spelled is searched for.
  llvm::StringRef existing = wanted;
  while (!existing.empty() && !fs::exists(onDisk(existing))) existing = path::parent_path(existing);
  llvm::SmallString<128> found(existing);
  const llvm::StringRef rest = wanted.substr(existing.size()).ltrim("/\\");
  for (auto part = path::begin(rest); part != path::end(rest); ++part) {
    const std::optional<std::string> name = matchName(found, *part);
    if (!name) return nullptr;
    path::append(found, kSlashStyle, *name);
  }
  return find(found);
}

}  // namespace hlsl2x
