#include "target/dxil/pdb.h"

#include <algorithm>
#include <cstdint>
#include <vector>

#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

namespace hlsl2x::dxil {
namespace {

constexpr llvm::StringLiteral kMagic = llvm::StringLiteral::withInnerNUL(
    "Microsoft C/C++ MSF 7.00\r\n\x1a"
    "DS\0\0\0");
constexpr uint32_t kVersion7 = 20000404;
/// The list of the directory's blocks must fit in one block, which with this size allows a file of 4 GB.
constexpr uint32_t kBlockSize = 4096;

void appendWords(std::string& bytes, llvm::ArrayRef<uint32_t> words) {
  for (const uint32_t word : words) {
    bytes.resize(bytes.size() + sizeof word);
    llvm::support::endian::write32le(&bytes[bytes.size() - sizeof word], word);
  }
}

/// Block 0 is the header. In every run of kBlockSize blocks, the second and third are kept for maps of the free ones.
class BlockFile {
 public:
  /// Returns the numbers of the blocks that now hold the bytes.
  std::vector<uint32_t> add(llvm::StringRef bytes) {
    std::vector<uint32_t> blocks;
    for (; !bytes.empty(); bytes = bytes.substr(kBlockSize)) {
      if (count() % kBlockSize == 1) file_.append(size_t{2} * kBlockSize, '\0');
      blocks.push_back(count());
      file_ += bytes.take_front(kBlockSize);
      file_.resize(llvm::alignTo(file_.size(), kBlockSize));
    }
    return blocks;
  }

  std::string finish(llvm::StringRef directory) {
    std::string map;
    appendWords(map, add(directory));
    const uint32_t mapBlock = add(map).front();
    std::string header = kMagic.str();
    appendWords(header, {kBlockSize, 1, count(), static_cast<uint32_t>(directory.size()), 0, mapBlock});
    return std::move(file_.replace(0, header.size(), header));
  }

 private:
  uint32_t count() const { return file_.size() / kBlockSize; }

  std::string file_ = std::string(kBlockSize, '\0');
};

std::string identityStream(llvm::StringRef digest) {
  constexpr uint32_t kSignature = 0, kAge = 1;
  std::string bytes;
  appendWords(bytes, {kVersion7, kSignature, kAge});
  bytes += digest;
  // The table of named streams: no names, no entries, room for one, and no bits for present or deleted entries.
  appendWords(bytes, {0, 0, 1, 0, 0, 0, 0});
  return bytes;
}

}  // namespace

std::string writePdb(llvm::StringRef container, llvm::StringRef digest) {
  const std::string identity = identityStream(digest);
  // The empty ones are the old directory, and the types, modules and ids of a program for a CPU.
  const llvm::StringRef streams[] = {"", identity, "", "", "", container};
  BlockFile file;
  std::string directory;
  appendWords(directory, static_cast<uint32_t>(std::size(streams)));
  for (const llvm::StringRef stream : streams) appendWords(directory, static_cast<uint32_t>(stream.size()));
  for (const llvm::StringRef stream : streams) appendWords(directory, file.add(stream));
  return file.finish(directory);
}

}  // namespace hlsl2x::dxil
