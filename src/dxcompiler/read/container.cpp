#include "dxcompiler/read/container.h"

#include <cstddef>
#include <iterator>

#include <llvm/ADT/STLExtras.h>
#include <llvm/BinaryFormat/DXContainer.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include "target/dxil/shader.h"

namespace hlsl2x::dxcompiler {
namespace {

namespace dxbc = llvm::dxbc;

/// What follows the 32 bytes that name the format of a PDB: a file of blocks, which make up streams.
struct PdbHeader {
  uint32_t blockSize, freeBlockMap, blockCount, directorySize, unused, directoryMap;
};
constexpr size_t kPdbHeaderOffset = 32;
constexpr uint32_t kIdentityStream = 1;
constexpr uint32_t kContainerStream = 5;
constexpr size_t kHashOffset = 12;
constexpr uint32_t kAbsentStream = UINT32_MAX;

/// `size` bytes, from the blocks whose numbers start `numbers`.
std::string joinBlocks(llvm::StringRef file, uint32_t blockSize, llvm::StringRef numbers, uint32_t size) {
  expectIntact(size <= file.size());
  std::string joined;
  for (uint64_t at = 0; joined.size() < size; at += 4) {
    const uint64_t start = uint64_t{readAt<uint32_t>(numbers, at)} * blockSize;
    joined += bytesAt(file, start, std::min<uint64_t>(blockSize, size - joined.size()));
  }
  return joined;
}

}  // namespace

std::string partName(uint32_t kind) {
  std::string name(4, '\0');
  llvm::support::endian::write32le(name.data(), kind);
  return name;
}

PartView readPart(llvm::StringRef bytes, uint64_t offset) {
  const auto header = readAt<dxbc::PartHeader>(bytes, offset);
  return {bytesAt(bytes, offset, sizeof header.Name), bytesAt(bytes, offset + sizeof header, header.Size)};
}

bool isContainer(llvm::StringRef bytes) { return bytes.starts_with("DXBC") && bytes.size() >= sizeof(dxbc::Header); }

Container::Container(llvm::StringRef blob) {
  expectIntact(isContainer(blob));
  const auto header = readAt<dxbc::Header>(blob, 0);
  expectIntact(header.Version.Major == 1);
  bytes = bytesAt(blob, 0, header.FileSize);
  const llvm::StringRef offsets = bytesAt(bytes, sizeof header, uint64_t{header.PartCount} * 4);
  const char* end = offsets.end();
  for (size_t at = 0; at < offsets.size(); at += 4) {
    const PartView& part = parts.emplace_back(readPart(bytes, readAt<uint32_t>(offsets, at)));
    expectIntact(part.name.begin() >= end);
    end = part.bytes.end();
  }
}

const PartView* Container::find(llvm::StringRef name) const {
  const auto found = llvm::find_if(parts, [&](const PartView& part) { return part.name == name; });
  return found == parts.end() ? nullptr : &*found;
}

llvm::StringRef Container::part(llvm::StringRef name) const {
  if (const PartView* found = find(name)) return found->bytes;
  throw Failure(Outcome::MissingPart, "the container has no " + name + " part");
}

Stage ProgramPart::stage() const { return dxil::kStagesByKind[kind]; }

ProgramPart readProgramPart(llvm::StringRef bytes) {
  const auto header = readAt<dxbc::ProgramHeader>(bytes, 0);
  constexpr uint64_t kStart = offsetof(dxbc::ProgramHeader, Bitcode);
  expectIntact(bytes.substr(kStart).starts_with("DXIL") && header.ShaderKind < std::size(dxil::kStagesByKind));
  return {header.ShaderKind, header.Version, bytesAt(bytes, kStart + header.Bitcode.Offset, header.Bitcode.Size)};
}

bool isPdb(llvm::StringRef bytes) { return bytes.starts_with("Microsoft C/C++ MSF 7.00\r\n"); }

PdbContents readPdb(llvm::StringRef bytes) {
  expect(isPdb(bytes));
  const auto header = readAt<PdbHeader>(bytes, kPdbHeaderOffset);
  const uint32_t blockSize = header.blockSize;
  expectIntact(blockSize != 0);
  const uint64_t mapStart = uint64_t{header.directoryMap} * blockSize;
  const std::string directory =
      joinBlocks(bytes, blockSize, bytesAt(bytes, mapStart, bytes.size() - mapStart), header.directorySize);

  // The directory has the number of streams, the size of each, and then the blocks of each.
  const auto count = readAt<uint32_t>(directory, 0);
  expectIntact(count > kContainerStream);
  uint64_t next = 4 + uint64_t{count} * 4;
  std::vector<std::string> streams;
  for (uint32_t stream = 0; stream <= kContainerStream; ++stream) {
    uint32_t size = readAt<uint32_t>(directory, 4 + stream * 4);
    if (size == kAbsentStream) size = 0;
    const llvm::StringRef numbers = bytesAt(directory, next, llvm::divideCeil(uint64_t{size}, blockSize) * 4);
    next += numbers.size();
    streams.push_back(joinBlocks(bytes, blockSize, numbers, size));
  }
  return {bytesAt(streams[kIdentityStream], kHashOffset, sizeof(dxbc::Hash)).str(),
          Container(streams[kContainerStream]).bytes.str()};
}

}  // namespace hlsl2x::dxcompiler
