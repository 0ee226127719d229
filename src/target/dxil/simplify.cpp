// LLVM's InstSimplify pass folds by its own rules where Direct3D's differ, and follows no branch.
#include "target/dxil/simplify.h"

#include <utility>
#include <vector>

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "target/dxil/instructions.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// A sweep can only make work for the next through a loop's phi nodes, so few are ever needed.
constexpr unsigned kMaxSweeps = 8;

BasicBlock* takenSuccessor(Instruction& decided) {
  const auto* known = llvm::cast<llvm::ConstantInt>(decided.getOperand(0));
  if (auto* dispatch = llvm::dyn_cast<llvm::SwitchInst>(&decided))
    return dispatch->findCaseValue(known)->getCaseSuccessor();
  return decided.getSuccessor(known->isOne() ? 0 : 1);
}

class Simplifier {
 public:
  Simplifier(llvm::Function& function, Folder fold)
      : function_(function), fold_(fold), stale_(function.getMaxBlockNumber(), true) {
    llvm::append_range(postOrder_, llvm::post_order(&function));
  }

  void run() {
    for (unsigned count = 0; count < kMaxSweeps && stale_.any(); ++count) sweep();
    if (!dead_.empty()) llvm::DeleteDeadBlocks(dead_);
  }

 private:
  void sweep() {
    llvm::BitVector isReached(stale_.size());
    isReached.set(function_.getEntryBlock().getNumber());
    for (BasicBlock*& block : llvm::reverse(postOrder_)) {
      if (!block) continue;
      if (!isReached[block->getNumber()]) {
        cutOff(*std::exchange(block, nullptr));
        continue;
      }
      if (stale_[block->getNumber()]) simplifyBlock(*block);
      for (const BasicBlock* successor : llvm::successors(block)) isReached.set(successor->getNumber());
    }
    // An unreachable block is no reason for another sweep.
    stale_ &= isReached;
  }

  void simplifyBlock(BasicBlock& block) {
    stale_.reset(block.getNumber());
    const llvm::DataLayout& layout = function_.getDataLayout();
    for (Instruction& instruction : llvm::make_early_inc_range(block)) {
      if (instruction.use_empty()) continue;
      Value* simpler = fold_(instruction);
      if (!simpler) simpler = simplerValue(instruction, layout);
      if (!simpler) continue;
      for (const llvm::User* user : instruction.users()) {
        const BasicBlock* home = llvm::cast<Instruction>(user)->getParent();
        if (home != &block || llvm::isa<llvm::PHINode>(user)) stale_.set(home->getNumber());
      }
      replace(instruction, simpler);
    }
    if (isDecided(*block.getTerminator())) follow(*block.getTerminator());
  }

  /// Of several edges to `kept`, one stays. The phi nodes stay too, for `simplifyBlock` to tell their users.
  void removeEdges(BasicBlock& block, const BasicBlock* kept) {
    for (BasicBlock* successor : llvm::successors(&block)) {
      if (successor == kept) {
        kept = nullptr;
        continue;
      }
      successor->removePredecessor(&block, true);
      stale_.set(successor->getNumber());
    }
  }

  void follow(Instruction& decided) {
    BasicBlock* taken = takenSuccessor(decided);
    removeEdges(*decided.getParent(), taken);
    llvm::BranchInst::Create(taken, decided.getIterator())
        ->copyMetadata(decided, {llvm::LLVMContext::MD_loop, llvm::LLVMContext::MD_dbg});
    decided.eraseFromParent();
  }

  /// Its edges go now, so that the phi nodes after it fold in this sweep.
  void cutOff(BasicBlock& block) {
    removeEdges(block, nullptr);
    block.getTerminator()->eraseFromParent();
    new llvm::UnreachableInst(block.getContext(), &block);
    dead_.push_back(&block);
  }

  llvm::Function& function_;
  const Folder fold_;
  std::vector<BasicBlock*> postOrder_;  ///< Null for a block that has become unreachable.
  llvm::BitVector stale_;               ///< The blocks in which an operand has changed since they were simplified.
  std::vector<BasicBlock*> dead_;
};

}  // namespace

Value* simplerValue(Instruction& instruction, const llvm::DataLayout& layout) {
  // LLVM knows none of DXIL's operations.
  if (llvm::isa<llvm::CallInst>(instruction)) return nullptr;
  const llvm::SimplifyQuery query(layout, nullptr, nullptr, nullptr, nullptr, true, /*CanUseUndef=*/false);
  return llvm::simplifyInstruction(&instruction, query);
}

bool isDecided(const Instruction& instruction) {
  return instruction.isTerminator() && instruction.getNumOperands() > 1 &&
         llvm::isa<llvm::ConstantInt>(instruction.getOperand(0));
}

void simplify(llvm::Function& function, Folder fold) { Simplifier(function, fold).run(); }

}  // namespace hlsl2x::dxil
