#pragma once

#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include "ir/tree.h"

namespace hlsl2x::lower {

/// Finds what gives each variable of a block its values: its initialiser, its writes, and the conditions that decide
/// whether those run.
class ValueSources {
 public:
  explicit ValueSources(const ir::Block& block);

  /// Adds those of a variable, leaving out the conditions that an earlier call gave.
  void take(const ir::Variable* variable, std::vector<ir::Expr*>& sources);

 private:
  struct Condition {
    ir::Expr* expr = nullptr;
    size_t outer = 0;
    size_t takenUpTo = SIZE_MAX;
    std::vector<size_t> jumps;  ///< Of a loop or switch: the conditions directly around its `break` and `continue`.
  };

  /// Positions in `conditions_`.
  struct Nesting {
    size_t under = 0, breaks = 0, continues = 0;
  };

  void takeConditions(size_t innermost, size_t end, std::vector<ir::Expr*>& sources);
  void add(const ir::Block& block, Nesting nesting);
  void addWrites(ir::Expr* root, size_t under);

  std::vector<Condition> conditions_;  ///< Outer ones come first. The first stands for none.
  llvm::DenseMap<const ir::Variable*, size_t> declaredUnder_;
  llvm::DenseMap<const ir::Variable*, llvm::SmallVector<std::pair<ir::Expr*, size_t>, 1>> writes_;
};

}  // namespace hlsl2x::lower
