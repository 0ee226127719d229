#pragma once

#include <vector>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Analysis/PostDominators.h>

namespace hlsl2x::dxil {

/// Which branches decide whether each block runs. A branch decides for the blocks that follow one of its edges for
/// certain, but do not follow the branch itself for certain.
class ControlDependence {
 public:
  explicit ControlDependence(llvm::Function& function);

  llvm::ArrayRef<llvm::Instruction*> branchesDeciding(const llvm::BasicBlock& block) const {
    return branches_[block.getNumber()];
  }
  /// The first block that every path from this one reaches. Null if there is none, as before a loop that cannot end.
  llvm::BasicBlock* joinOf(const llvm::BasicBlock& block) const { return tree_.getNode(&block)->getIDom()->getBlock(); }

 private:
  llvm::PostDominatorTree tree_;
  std::vector<llvm::SmallVector<llvm::Instruction*, 2>> branches_;
};

}  // namespace hlsl2x::dxil
