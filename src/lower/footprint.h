#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// What some code may read and write, as a bit for each group of variables and one for all shared memory.
/// Variables share bits, so that footprints merge in constant time; a chance overlap only costs a temporary.
struct Footprint {
  uint64_t reads = 0;
  uint64_t writes = 0;

  Footprint& operator|=(const Footprint& other) {
    reads |= other.reads;
    writes |= other.writes;
    return *this;
  }
  Footprint operator|(const Footprint& other) const { return {reads | other.reads, writes | other.writes}; }
  /// Whether the order of the two could matter.
  bool conflictsWith(const Footprint& other) const {
    return ((writes & (other.reads | other.writes)) | (reads & other.writes)) != 0;
  }
};

/// Works out footprints, and remembers those of functions.
class Footprints {
 public:
  /// What a call does, apart from its arguments.
  Footprint of(const ir::Function& function);
  Footprint of(const ir::Expr* expr);
  /// Whether evaluating the expression can change anything but locals.
  bool writesGlobals(const ir::Expr* expr);
  /// What the node does once its operands are evaluated, including its writes to them.
  Footprint ofNode(const ir::Expr* expr);
  /// Of reading a place, without its indices.
  static Footprint ofReading(const ir::Expr* place);
  static Footprint ofDiscard();

 private:
  Footprint of(const ir::Block& block);

  llvm::DenseMap<const ir::Function*, Footprint> functions_;
};

}  // namespace hlsl2x::lower
