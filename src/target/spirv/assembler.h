#pragma once

#include <cstdint>
#include <string>

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/Twine.h>

#include "target/vulkan/features.h"

namespace hlsl2x::spirv {

using namespace vulkan;

using Id = uint32_t;
using Words = llvm::ArrayRef<uint32_t>;
using WordList = llvm::SmallVector<uint32_t, 8>;
using Section = llvm::SmallVector<uint32_t, 256>;

/// The most bytes of text that fit in one instruction beside a few other operands.
inline constexpr size_t kLongestText = 4 * (0xFFFF - 8);

/// Appends text as a literal string.
void appendText(WordList& words, llvm::StringRef text);

/// Collects a module's instructions in any order, and knows nothing of the tree.
class Assembler {
 public:
  Assembler(const Options& options, Diagnostics& diagnostics);

  Features features;
  Section entryPoints, modes, sources, declarations, functions;

  Id newId() { return bound_++; }
  /// Appends one instruction, whose operands are `first` and then `rest`.
  void add(Section& section, uint32_t opcode, Words first = {}, Words rest = {});

  void name(Id target, const llvm::Twine& text);
  void nameMember(Id record, uint32_t member, llvm::StringRef text);
  /// Records how the module was made.
  void noteProcess(llvm::StringRef text);
  void decorate(Id target, uint32_t decoration, Words literals = {});
  void decorateMember(Id record, uint32_t member, uint32_t decoration, Words literals = {});
  /// Any other instruction that decorates.
  void annotate(uint32_t opcode, Words operands) { add(annotations_, opcode, operands); }

  /// The one type with these operands.
  Id type(uint32_t opcode, Words operands = {});
  /// A type that is no other's, so that it can be decorated.
  Id distinctType(uint32_t opcode, Words operands);
  Id pointerType(uint32_t storage, Id pointee);
  /// The one constant with these operands.
  Id constant(uint32_t opcode, Id type, Words operands = {});
  bool isConstant(Id id) const { return id < constants_.size() && constants_[id]; }
  /// A variable outside functions. An `initialiser` of zero is none.
  Id variable(uint32_t storage, Id pointee, Id initialiser = 0);
  Id string(llvm::StringRef text);
  Id instructionSet(llvm::StringRef setName);

  /// The bytes of the module.
  std::string finish();

 private:
  Id& interned(uint32_t opcode, Words first, Words rest);

  Diagnostics& diagnostics_;
  Id bound_ = 1;
  Section imports_, strings_, names_, processes_, annotations_;
  llvm::StringMap<Id, llvm::BumpPtrAllocator> interned_;
  llvm::DenseMap<uint64_t, Id> pointers_;
  llvm::BitVector constants_;
};

}  // namespace hlsl2x::spirv
