#pragma once

#include <cstdint>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "ir/module.h"

namespace hlsl2x::ir {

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
  Footprint of(const Function& function);
  Footprint of(const Expr* expr);
  /// Spares `of` its walk, for a caller that has the footprint of the body already.
  Footprint remember(const Function& function, Footprint body);
  /// Whether evaluating the expression can change anything but locals.
  bool writesGlobals(const Expr* expr);
  /// What the node does once its operands are evaluated, including its writes to them.
  Footprint ofNode(const Expr* expr);
  /// Of reading a place, without its indices.
  static Footprint ofReading(const Expr* place);
  static Footprint ofDiscard();

 private:
  Footprint of(const Block& block);

  llvm::DenseMap<const Function*, Footprint> functions_;
};

/// The statics whose initialisers change other globals or memory, so that they must run even if nothing uses them.
std::vector<Variable*> staticsThatMustRun(const Module& unit);

}  // namespace hlsl2x::ir
