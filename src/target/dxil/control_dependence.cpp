#include "target/dxil/control_dependence.h"

#include <llvm/IR/CFG.h>

namespace hlsl2x::dxil {

ControlDependence::ControlDependence(llvm::Function& function)
    : tree_(function), branches_(function.getMaxBlockNumber()) {
  for (llvm::BasicBlock& block : function) {
    const llvm::DomTreeNode* join = tree_.getNode(&block)->getIDom();
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      for (const llvm::DomTreeNode* node = tree_.getNode(successor); node != join; node = node->getIDom()) {
        llvm::SmallVectorImpl<llvm::Instruction*>& branches = branches_[node->getBlock()->getNumber()];
        if (!branches.empty() && branches.back() == block.getTerminator()) break;
        branches.push_back(block.getTerminator());
      }
    }
  }
}

}  // namespace hlsl2x::dxil
