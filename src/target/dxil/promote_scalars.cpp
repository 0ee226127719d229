// Cytron's construction of SSA form. LLVM's mem2reg walks the dominator tree again for each variable, which takes
// quadratic time in a shader whose calls are all inlined; here the dominance frontiers are found once.
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "target/dxil/debug_values.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

class Promoter {
 public:
  explicit Promoter(llvm::Function& function)
      : function_(function), dominators_(function), blocks_(function.getMaxBlockNumber()) {}

  void run() {
    dominators_.updateDFSNumbers();
    findFrontiers();
    findAccesses();
    for (Variable& variable : variables_) placePhis(variable);
    rename();
    for (const Variable& variable : variables_) variable.slot->eraseFromParent();
  }

 private:
  struct Variable {
    llvm::AllocaInst* slot = nullptr;
    Value* current = nullptr;
    llvm::SmallVector<BasicBlock*, 2> storingBlocks;
    /// The block of the first access past the entry, if that is a store which dominates the others, like a declaration.
    BasicBlock* scope = nullptr;
    bool isAccessed = false;
  };

  struct Block {
    llvm::SmallVector<BasicBlock*, 2> frontier;
    llvm::SmallVector<std::pair<Variable*, llvm::PHINode*>, 0> phis;
  };

  Block& infoOf(const BasicBlock* block) { return blocks_[block->getNumber()]; }

  Variable* accessedBy(const Instruction& instruction) {
    const llvm::Use* address = addressOperand(instruction);
    return address ? bySlot_.lookup(address->get()) : nullptr;
  }

  void findFrontiers() {
    for (BasicBlock& join : function_) {
      const llvm::DomTreeNode* above = dominators_.getNode(&join)->getIDom();
      for (const BasicBlock* from : llvm::predecessors(&join)) {
        for (const llvm::DomTreeNode* node = dominators_.getNode(from); node != above; node = node->getIDom()) {
          llvm::SmallVectorImpl<BasicBlock*>& frontier = infoOf(node->getBlock()).frontier;
          if (!frontier.empty() && frontier.back() == &join) break;
          frontier.push_back(&join);
        }
      }
    }
  }

  void findAccesses() {
    for (BasicBlock& block : function_) {
      for (Instruction& instruction : block) {
        if (auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
            slot && !slot->getAllocatedType()->isArrayTy() && !isArgumentMemory(slot))
          bySlot_[slot] = &variables_.emplace_back(Variable{slot, llvm::PoisonValue::get(slot->getAllocatedType())});
        Variable* variable = accessedBy(instruction);
        // No path leads back to the first block, so what it does needs no phi node.
        if (!variable || block.isEntryBlock()) continue;
        const bool isStore = llvm::isa<llvm::StoreInst>(instruction);
        if (!std::exchange(variable->isAccessed, true))
          variable->scope = isStore ? &block : nullptr;
        else if (variable->scope && !dominators_.dominates(variable->scope, &block))
          variable->scope = nullptr;
        if (isStore && (variable->storingBlocks.empty() || variable->storingBlocks.back() != &block))
          variable->storingBlocks.push_back(&block);
      }
    }
  }

  void placePhis(Variable& variable) {
    while (!variable.storingBlocks.empty()) {
      for (BasicBlock* join : infoOf(variable.storingBlocks.pop_back_val()).frontier) {
        auto& phis = infoOf(join).phis;
        if (!phis.empty() && phis.back().first == &variable) continue;
        if (variable.scope && !dominators_.properlyDominates(variable.scope, join)) continue;
        phis.emplace_back(&variable, llvm::PHINode::Create(variable.slot->getAllocatedType(), 2,
                                                           variable.slot->getName(), join->begin()));
        variable.storingBlocks.push_back(join);
      }
    }
  }

  void assign(Variable& variable, Value* value, BasicBlock::iterator position) {
    watcher_.assign(variable.slot, value, position);
    undo_.emplace_back(&variable, std::exchange(variable.current, value));
  }

  /// Walks the dominator tree, which is as deep as the function is long, so not by recursion.
  void rename() {
    llvm::SmallVector<std::pair<const llvm::DomTreeNode*, size_t>, 16> pending = {{dominators_.getRootNode(), 0}};
    while (!pending.empty()) {
      const auto [node, mark] = pending.pop_back_val();
      for (; undo_.size() > mark; undo_.pop_back()) undo_.back().first->current = undo_.back().second;
      renameIn(node->getBlock());
      const size_t first = pending.size();
      for (const llvm::DomTreeNode* child : *node) pending.emplace_back(child, undo_.size());
      std::reverse(pending.begin() + first, pending.end());
    }
  }

  void renameIn(BasicBlock* block) {
    const BasicBlock::iterator afterPhis = block->getFirstNonPHIIt();
    for (const auto& [variable, phi] : infoOf(block).phis) assign(*variable, phi, afterPhis);
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (instruction.hasDbgRecords())
        watcher_.reach(instruction, [&](const Value* slot) {
          const Variable* declared = bySlot_.lookup(slot);
          return declared ? declared->current : nullptr;
        });
      Variable* variable = accessedBy(instruction);
      if (!variable) continue;
      if (llvm::isa<llvm::StoreInst>(instruction))
        assign(*variable, instruction.getOperand(0), instruction.getIterator());
      else
        instruction.replaceAllUsesWith(variable->current);
      instruction.eraseFromParent();
    }
    for (const BasicBlock* successor : llvm::successors(block))
      for (const auto& [variable, phi] : infoOf(successor).phis) phi->addIncoming(variable->current, block);
  }

  llvm::Function& function_;
  llvm::DominatorTree dominators_;
  std::vector<Block> blocks_;
  std::deque<Variable> variables_;
  llvm::DenseMap<const Value*, Variable*> bySlot_;
  std::vector<std::pair<Variable*, Value*>> undo_;
  SlotWatcher watcher_;
};

}  // namespace

void promoteScalars(llvm::Function& function) { Promoter(function).run(); }

}  // namespace hlsl2x::dxil
