#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FileSystem/UniqueID.h>

#include "support/digest.h"

namespace hlsl2x {

inline constexpr size_t kMaxFileSize = size_t{64} << 20;

/// One text for all the paths of a file.
std::string identityText(llvm::sys::fs::UniqueID identity);

/// The contents of one file. Any number of threads may use it.
class SourceFile {
 public:
  enum class Fault : uint8_t { None, TooLarge, BadUtf16, Unreadable };

  /// Two files with the same `identity` are one file under two paths.
  SourceFile(std::string path, std::string bytes, std::string identity = {});
  /// One that cannot be read.
  SourceFile(std::string path, std::error_code error, std::string identity = {});

  /// Never null: a file that is absent is one that cannot be read. Messages call it `path`.
  static std::unique_ptr<SourceFile> read(std::string path, const std::string& onDisk);
  static std::unique_ptr<SourceFile> readStandardInput();

  llvm::StringRef path() const { return path_; }
  llvm::StringRef identity() const { return identity_.empty() ? path_ : identity_; }
  llvm::StringRef bytes() const { return bytes_; }
  /// UTF-8 in which each line ends in LF or CRLF, followed by a NUL. Empty if there is a fault.
  llvm::StringRef text() const { return text_; }
  Fault fault() const { return fault_; }
  /// Why it is Unreadable.
  std::error_code error() const { return error_; }
  /// It is Unreadable because there is no such file.
  bool isAbsent() const;

  /// From 1.
  uint32_t lineOf(uint32_t offset) const;
  llvm::StringRef lineText(uint32_t line) const;

  /// Of the path and the bytes.
  Digest digest() const;

  /// The lexer's result, which the first caller makes and the others share.
  const void* tokens(llvm::function_ref<std::shared_ptr<const void>()> lex) const;

 private:
  const std::vector<uint32_t>& lineStarts() const;

  std::string path_, identity_, bytes_, converted_;
  llvm::StringRef text_;
  Fault fault_ = Fault::None;
  std::error_code error_;
  mutable std::mutex mutex_;
  mutable std::vector<uint32_t> lineStarts_;
  mutable std::optional<Digest> digest_;
  mutable std::shared_ptr<const void> tokens_;
};

/// The files that earlier caches have read, so that one whose bytes are unchanged is not lexed again.
class SourcePool {
 public:
  /// An earlier file that equals `file`, or else `file`, which takes the earlier one's place.
  std::shared_ptr<const SourceFile> share(std::shared_ptr<const SourceFile> file);

 private:
  std::mutex mutex_;
  llvm::StringMap<std::shared_ptr<const SourceFile>> files_;
  size_t bytes_ = 0;
};

/// Reads each file once, for any number of compiles on any number of threads. It remembers missing files too.
class FileCache {
 public:
  using Reader = std::function<std::optional<std::string>(const std::string& path)>;
  /// Gives a file that others may share, or null. Its path need not be the one that was asked for.
  struct Provider {
    std::function<std::shared_ptr<const SourceFile>(llvm::StringRef path, bool ignoresCase)> find;
  };

  /// Without a reader, files come from the disk, where relative paths start at `folder` if there is one.
  explicit FileCache(Reader reader = {}, std::string folder = {})
      : reader_(std::move(reader)), folder_(std::move(folder)) {}
  /// This reader is given paths with their `..` left in.
  FileCache(Reader reader, SourcePool& pool) : reader_(std::move(reader)), pool_(&pool) {}
  explicit FileCache(Provider provider) : provider_(std::move(provider)) {}

  /// Null only if there is no such file. One that cannot be read is found, and has a fault.
  const SourceFile* find(llvm::StringRef path);
  /// Finds a file on the disk as Windows would: in any letter case, and with `..` taken out of the path first.
  const SourceFile* findIgnoringCase(llvm::StringRef path);

  /// Counts a file that was read in another way among those that `pathRead` knows.
  void noteRead(const std::string& pathOnDisk);
  /// The path on the disk by which this file was read, if it was.
  std::optional<std::string> pathRead(llvm::sys::fs::UniqueID identity);

 private:
  std::unique_ptr<SourceFile> read(const std::string& path) const;
  std::string onDisk(llvm::StringRef path) const;
  const SourceFile* searchIgnoringCase(llvm::StringRef path);
  std::optional<std::string> matchName(llvm::StringRef folder, llvm::StringRef name);

  Reader reader_;
  Provider provider_;
  std::string folder_;
  SourcePool* pool_ = nullptr;
  std::mutex mutex_;
  llvm::StringMap<std::shared_ptr<const SourceFile>> files_;
  llvm::StringMap<std::vector<std::string>> listings_;
  llvm::StringMap<const SourceFile*> foundIgnoringCase_;
  llvm::StringMap<std::string> pathsByIdentity_;
};

}  // namespace hlsl2x
