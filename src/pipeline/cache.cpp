#include "pipeline/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>

#include "support/platform/files.h"
#include "support/platform/process.h"

namespace hlsl2x::pipeline {
namespace {

constexpr size_t kHexDigits = 2 * sizeof(Digest);

struct Lookup {
  std::string path;
  Digest fingerprint;
};

// Each type lists its fields once, for an Archive that either reads or writes them.
void fields(auto& archive, Lookup& lookup) {
  archive(lookup.path, lookup.fingerprint.low64, lookup.fingerprint.high64);
}
void fields(auto& archive, OutputFile& file) { archive(file.path, file.bytes); }
void fields(auto& archive, SourcePlace& place) { archive(place.file, place.line, place.column); }
void fields(auto& archive, Products& products) {
  archive(products.diagnostics, products.files, products.reflection, products.code);
}
void fields(auto& archive, Diagnostic& diagnostic) {
  archive(diagnostic.severity, diagnostic.name, diagnostic.message, diagnostic.place, diagnostic.length,
          diagnostic.sourceLine, diagnostic.suggestion, diagnostic.includedFrom, diagnostic.notes);
}

/// Reads only bytes whose checksum holds, and which this very build of the compiler wrote.
class Archive {
 public:
  Archive() = default;
  explicit Archive(llvm::StringRef stored) : unread_(stored), isReading_(true) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  std::string written;

 private:
  void transferBytes(void* bytes, size_t size) {
    if (!isReading_) {
      written.append(static_cast<const char*>(bytes), size);
      return;
    }
    std::copy_n(unread_.data(), std::min(size, unread_.size()), static_cast<char*>(bytes));
    unread_ = unread_.substr(size);
  }

  void transferSize(auto& container) {
    uint32_t size = container.size();
    transfer(size);
    if (isReading_) container.resize(std::min<size_t>(size, unread_.size()));
  }

  void transfer(std::string& text) {
    transferSize(text);
    transferBytes(text.data(), text.size());
  }

  template <typename T>
  void transfer(std::vector<T>& items) {
    transferSize(items);
    for (T& item : items) transfer(item);
  }

  template <typename T>
  void transfer(T& value) {
    if constexpr (std::is_scalar_v<T>)
      transferBytes(&value, sizeof value);
    else
      fields(*this, value);
  }

  llvm::StringRef unread_;
  bool isReading_ = false;
};

std::string hex(Digest digest) {
  return llvm::utohexstr(digest.high64, true, 16) + llvm::utohexstr(digest.low64, true, 16);
}

/// It covers the entry's name too, so that one entry cannot pass for another.
std::string checksum(llvm::StringRef path, llvm::StringRef body) {
  Digest digest = digestOf(body);
  digest.low64 ^= digestOf(path.take_back(kHexDigits)).low64;
  return hex(digest);
}

/// Two builds of one version may differ, so their file's size and date count too.
std::string identifyCompiler() {
  llvm::sys::fs::file_status program;
  std::ignore = llvm::sys::fs::status(platform::ownFile(), program);
  return std::string(version()) + " " + std::to_string(program.getSize()) + " " +
         std::to_string(program.getLastModificationTime().time_since_epoch().count());
}

}  // namespace

Cache::Cache(std::string folder, Inputs& inputs)
    : folder_(std::move(folder)), compilerIdentity_(identifyCompiler()), inputs_(inputs) {}

std::string Cache::entryPath(const PlannedJob& planned) const {
  const Digest source = inputs_.fingerprint(planned.job.request.path);
  // LLVM's pruning removes only files with this prefix.
  return folder_ + "/llvmcache-" + hex(digestOf(compilerIdentity_ + hex(source) + planned.summary));
}

std::optional<Products> Cache::find(const PlannedJob& planned) const {
  const std::string path = entryPath(planned);
  const std::optional<std::string> entry = platform::readRegularFile(path, platform::MarkUsed::Yes);
  if (!entry) return std::nullopt;
  const llvm::StringRef body = llvm::StringRef(*entry).substr(kHexDigits);
  if (!entry->starts_with(checksum(path, body))) return std::nullopt;

  Archive archive(body);
  std::vector<Lookup> lookups;
  archive(lookups);
  for (const Lookup& lookup : lookups) {
    if (inputs_.fingerprint(lookup.path) != lookup.fingerprint) return std::nullopt;
  }
  Products products;
  archive(products);
  return products;
}

std::optional<Diagnostic> Cache::store(const PlannedJob& planned, llvm::ArrayRef<std::string> paths,
                                       Products& products) {
  std::vector<Lookup> lookups;
  for (const std::string& path : paths) lookups.push_back({path, inputs_.fingerprint(path)});
  Archive archive;
  archive(lookups, products);
  hasGrown_ = true;
  const std::string path = entryPath(planned);
  PlacedFile entry({path, checksum(path, archive.written) + archive.written});
  return writeFiles(entry, platform::AfterPowerCut::Anything);
}

void Cache::trim(uint64_t maxBytes) const {
  if (!hasGrown_) return;
  llvm::CachePruningPolicy policy;
  policy.Interval = policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = 0;
  policy.MaxSizeBytes = std::max<uint64_t>(maxBytes, 1);
  llvm::pruneCache(folder_, policy);
}

}  // namespace hlsl2x::pipeline
