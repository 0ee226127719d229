// Bitcode as blocks of records. LLVM's own reader would change a module of 3.7 into today's form, and trusts its input.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include "dxcompiler/read/bytes.h"

namespace hlsl2x::dxcompiler {

struct Record {
  unsigned code = 0;
  llvm::SmallVector<uint64_t, 6> operands;

  size_t size() const { return operands.size(); }
  uint64_t operator[](size_t index) const {
    expectIntact(index < size());
    return operands[index];
  }
  /// For an operand that a writer may leave out.
  uint64_t orZero(size_t index) const { return index < size() ? operands[index] : 0; }
  /// The operands from `first` on, as characters.
  std::string text(size_t first = 0) const;
};

struct Block {
  unsigned id = 0;
  std::vector<Record> records;
  std::vector<Block> blocks;

  /// Those of every inner block with this id.
  std::vector<const Record*> recordsOf(unsigned blockId) const;
};

/// Whether the code of functions is read.
enum class Bodies : bool { Skipped, Read };

bool isBitcode(llvm::StringRef bytes);
Block readModuleBlock(llvm::StringRef bitcode, Bodies bodies);

/// Bitcode keeps a number's sign in its lowest bit.
int64_t signedValue(uint64_t operand);

}  // namespace hlsl2x::dxcompiler
