#include "dxcompiler/read/bitstream.h"

#include <optional>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>

namespace hlsl2x::dxcompiler {
namespace {

namespace bitc = llvm::bitc;

constexpr llvm::StringRef kMagic = "BC\xC0\xDE";
/// A module, a function in it, and a block in that.
constexpr unsigned kMaxBlockDepth = 3;
/// An abbreviation can stand for operands that take no bits.
constexpr unsigned kMaxOperandsPerByte = 16;

void check(llvm::Error error) { expectIntact(!llvm::errorToBool(std::move(error))); }

template <typename T>
T checked(llvm::Expected<T> result) {
  check(result.takeError());
  return std::move(*result);
}

class BlockReader {
 public:
  BlockReader(llvm::StringRef bitcode, Bodies bodies)
      : cursor_(bitcode), bodies_(bodies), budget_(bitcode.size(), kMaxOperandsPerByte) {}

  Block readModule() {
    check(cursor_.JumpToBit(kMagic.size() * 8));
    const llvm::BitstreamEntry first = checked(cursor_.advance(llvm::BitstreamCursor::AF_DontAutoprocessAbbrevs));
    expectIntact(first.Kind == llvm::BitstreamEntry::SubBlock && first.ID == bitc::MODULE_BLOCK_ID);
    return readBlock(first.ID, 1);
  }

 private:
  Block readBlock(unsigned id, unsigned depth) {
    expectIntact(depth <= kMaxBlockDepth);
    if (const llvm::BitstreamBlockInfo::BlockInfo* shared = info_ ? info_->getBlockInfo(id) : nullptr)
      budget_.spend(shared->Abbrevs.size());
    check(cursor_.EnterSubBlock(id));
    Block block{id};
    while (true) {
      const llvm::BitstreamEntry entry = checked(cursor_.advance());
      expectIntact(entry.Kind != llvm::BitstreamEntry::Error);
      if (entry.Kind == llvm::BitstreamEntry::EndBlock) return block;
      if (entry.Kind == llvm::BitstreamEntry::Record) {
        Record& record = block.records.emplace_back();
        record.code = checked(cursor_.readRecord(entry.ID, record.operands));
        budget_.spend(record.size() + 1);
      } else if (entry.ID == bitc::BLOCKINFO_BLOCK_ID) {
        readSharedAbbreviations();
      } else if (entry.ID == bitc::FUNCTION_BLOCK_ID && bodies_ == Bodies::Skipped) {
        check(cursor_.SkipBlock());
      } else {
        block.blocks.push_back(readBlock(entry.ID, depth + 1));
      }
    }
  }

  void readSharedAbbreviations() {
    expectIntact(!info_);
    info_ = checked(cursor_.ReadBlockInfoBlock());
    expectIntact(info_.has_value());
    cursor_.setBlockInfo(&*info_);
  }

  llvm::BitstreamCursor cursor_;
  Bodies bodies_;
  Budget budget_;
  std::optional<llvm::BitstreamBlockInfo> info_;
};

}  // namespace

std::string Record::text(size_t first) const {
  expectIntact(first <= size());
  std::string characters;
  for (const uint64_t operand : llvm::drop_begin(operands, first)) characters += static_cast<char>(operand);
  return characters;
}

std::vector<const Record*> Block::recordsOf(unsigned blockId) const {
  std::vector<const Record*> found;
  for (const Block& block : blocks)
    if (block.id == blockId) llvm::append_range(found, llvm::make_pointer_range(block.records));
  return found;
}

bool isBitcode(llvm::StringRef bytes) { return bytes.starts_with(kMagic); }

Block readModuleBlock(llvm::StringRef bitcode, Bodies bodies) {
  expectIntact(isBitcode(bitcode) && bitcode.size() % 4 == 0);
  return BlockReader(bitcode, bodies).readModule();
}

int64_t signedValue(uint64_t operand) {
  if (operand == 1) return INT64_MIN;
  const auto magnitude = static_cast<int64_t>(operand >> 1);
  return (operand & 1) != 0 ? -magnitude : magnitude;
}

}  // namespace hlsl2x::dxcompiler
