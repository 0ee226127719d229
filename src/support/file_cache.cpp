#include "support/file_cache.h"

#include <algorithm>

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <unistd.h>

namespace hlsl2x {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr llvm::StringLiteral kUtf8Mark = "\xEF\xBB\xBF";

bool isUtf16(llvm::StringRef bytes) { return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}); }

/// Stops just past the size limit, so that an endless device is refused like a huge file.
std::optional<std::string> readAll(fs::file_t file, const fs::file_status& status) {
  const bool knownSize = fs::is_regular_file(status) && status.getSize() != 0;
  std::string bytes;
  size_t filled = 0;
  while (filled <= kMaxFileSize && !(knownSize && filled == status.getSize())) {
    if (filled == bytes.size())
      bytes.resize(std::min<uint64_t>(knownSize ? status.getSize() : filled * 2 + 4096, kMaxFileSize + 1));
    llvm::Expected<size_t> count = fs::readNativeFile(file, {bytes.data() + filled, bytes.size() - filled});
    if (!count) {
      llvm::consumeError(count.takeError());
      return std::nullopt;
    }
    if (*count == 0) break;
    filled += *count;
  }
  bytes.resize(filled);
  return bytes;
}

}  // namespace

std::optional<std::string> decodeText(llvm::StringRef bytes) {
  if (!isUtf16(bytes)) {
    bytes.consume_front(kUtf8Mark);
    return bytes.str();
  }
  std::string text;
  if (!llvm::convertUTF16ToUTF8String(llvm::ArrayRef<char>(bytes.data(), bytes.size()), text)) return std::nullopt;
  return text;
}

SourceFile::SourceFile(std::string path, std::string bytes, std::string identity)
    : path_(std::move(path)), identity_(std::move(identity)), bytes_(std::move(bytes)), text_(bytes_) {
  if (bytes_.size() > kMaxFileSize) {
    fault_ = Fault::TooLarge;
    text_ = "";
  } else if (isUtf16(bytes_)) {
    std::optional<std::string> decoded = decodeText(bytes_);
    if (!decoded) fault_ = Fault::BadUtf16;
    converted_ = std::move(decoded).value_or("");
    text_ = converted_;
  }
  text_.consume_front(kUtf8Mark);
  // Lines that end in a carriage return alone.
  if (!text_.contains('\n') && text_.contains('\r')) {
    converted_ = text_.str();
    std::replace(converted_.begin(), converted_.end(), '\r', '\n');
    text_ = converted_;
  }
}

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

const void* SourceFile::tokens(llvm::function_ref<std::shared_ptr<const void>()> lex) const {
  const std::lock_guard lock(mutex_);
  if (!tokens_) tokens_ = lex();
  return tokens_.get();
}

std::string FileCache::onDisk(llvm::StringRef filePath) const {
  if (folder_.empty() || path::is_absolute(filePath)) return filePath.empty() ? "." : filePath.str();
  return folder_ + "/" + filePath.str();
}

std::unique_ptr<SourceFile> FileCache::read(const std::string& filePath) const {
  if (reader_) {
    llvm::SmallString<128> plain(filePath);
    path::remove_dots(plain, true, path::Style::posix);
    std::string plainPath(plain);
    std::optional<std::string> bytes = reader_(plainPath);
    return bytes ? std::make_unique<SourceFile>(std::move(plainPath), std::move(*bytes)) : nullptr;
  }
  int descriptor = -1;
  if (fs::openFile(onDisk(filePath), descriptor, fs::CD_OpenExisting, fs::FA_Read, fs::OF_None)) return nullptr;
  const fs::file_t file = fs::convertFDToNativeFile(descriptor);
  // LLVM's closeFile makes three system calls.
  const llvm::scope_exit closing([&] { close(descriptor); });
  fs::file_status status;
  if (fs::status(descriptor, status) || fs::is_directory(status)) return nullptr;
  std::optional<std::string> bytes = readAll(file, status);
  if (!bytes) return nullptr;
  const fs::UniqueID id = status.getUniqueID();
  return std::make_unique<SourceFile>(filePath, std::move(*bytes),
                                      std::to_string(id.getDevice()) + ":" + std::to_string(id.getFile()));
}

const SourceFile* FileCache::find(llvm::StringRef filePath) {
  {
    const std::lock_guard lock(mutex_);
    if (auto known = files_.find(filePath); known != files_.end()) return known->second.get();
  }
  std::unique_ptr<SourceFile> file = read(filePath.str());
  const std::lock_guard lock(mutex_);
  return files_.try_emplace(filePath, std::move(file)).first->second.get();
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
  llvm::SmallString<128> wanted(filePath);
  path::remove_dots(wanted, true);
  // Only the part that does not exist as spelled is searched for.
  llvm::StringRef existing = wanted;
  while (!existing.empty() && !fs::exists(onDisk(existing))) existing = path::parent_path(existing);
  llvm::SmallString<128> found(existing);
  const llvm::StringRef rest = wanted.substr(existing.size()).ltrim("/\\");
  for (auto part = path::begin(rest); part != path::end(rest); ++part) {
    const std::optional<std::string> name = matchName(found, *part);
    if (!name) return nullptr;
    path::append(found, *name);
  }
  return find(found);
}

}  // namespace hlsl2x
