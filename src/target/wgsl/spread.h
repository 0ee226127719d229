#pragma once

#include <cstdint>

#include <llvm/ADT/DenseMap.h>

#include "ir/tree.h"

namespace hlsl2x::wgsl {

/// How a value may differ between the threads of a group.
struct Spread {
  /// The parts that really may, with a bit for each component and field. See SpreadParts.
  uint64_t varying = 0;
  /// WGSL's analysis takes it to differ: it does so for all mutable memory, and for the whole of what has such a part.
  bool doubted = false;

  static Spread everywhere() { return {UINT64_MAX, true}; }
  /// For a value that is computed from all the parts of this one.
  Spread mixed() const { return varying != 0 ? everywhere() : *this; }

  Spread operator|(Spread other) const { return {varying | other.varying, doubted || other.doubted}; }
  Spread& operator|=(Spread other) { return *this = *this | other; }
  auto operator<=>(const Spread&) const = default;
};

/// Numbers the parts of values. The elements of an array count as one, and so does all of a matrix or a large struct.
class SpreadParts {
 public:
  /// Of an access, from the spread of what it selects from.
  Spread select(const ir::Expr& access, Spread whole);
  /// Of a Construct, from those of its operands.
  Spread construct(const ir::Type* type, llvm::ArrayRef<ir::Expr*> operands, llvm::ArrayRef<Spread> spreads);
  /// Of a variable, once a value has been stored to a place in it.
  Spread afterStore(const ir::Expr& place, Spread variable, Spread value);

 private:
  unsigned countOf(const ir::Type* type);
  bool hasParts(const ir::Type* type);
  /// Where an access's bits start among those of its base, or none if it may be any of them.
  std::optional<unsigned> firstOf(const ir::Expr& access);
  uint64_t maskOf(const ir::Type* type);

  llvm::DenseMap<const ir::Type*, uint64_t> fieldSums_;
};

}  // namespace hlsl2x::wgsl
