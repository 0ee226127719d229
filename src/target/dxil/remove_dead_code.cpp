// LLVM's ADCE works out the control dependences again whenever a branch turns out to be needed, which takes quadratic
// time on a chain of `&&`. It also keeps every loop, and so the resources that only a useless loop reads.
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "target/dxil/control_dependence.h"
#include "target/dxil/debug_values.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

bool isStatic(const Value& memory) {
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&memory);
  return global && global->hasInternalLinkage();
}

class Liveness {
 public:
  Liveness(llvm::Function& function, bool ownsStatics) : control(function), liveBlocks_(function.getMaxBlockNumber()) {
    llvm::SmallVector<const Instruction*, 32> roots;
    size_t count = 0;
    for (Instruction& instruction : llvm::instructions(function)) {
      ++count;
      const Value* memory = llvm::isa<llvm::StoreInst>(instruction) ? accessedMemory(instruction) : nullptr;
      if (memory && (llvm::isa<llvm::AllocaInst>(memory) || (ownsStatics && isStatic(*memory))))
        storesTo_[memory].push_back(&instruction);
      else if (instruction.isTerminator() ? !control.joinOf(*instruction.getParent())
                                          : memoryAccessOf(instruction) == MemoryAccess::Writes)
        roots.push_back(&instruction);
    }
    live_.reserve(count);
    for (const Instruction* root : roots) mark(root);
    while (!pending_.empty()) markCauses(*pending_.pop_back_val());
  }

  /// Adds the unused values that need nothing else to be added. Blocks come after those that dominate them.
  void keepUnusedValues(const llvm::Function& function) {
    const auto isThere = [&](const Value* value) {
      const auto* instruction = llvm::dyn_cast<Instruction>(value);
      return !instruction || isLive(*instruction);
    };
    for (const BasicBlock& block : function) {
      if (!llvm::all_of(control.branchesDeciding(block), isThere)) continue;
      for (const Instruction& instruction : block)
        if (isWorthKeeping(instruction) && llvm::all_of(instruction.operand_values(), isThere))
          live_.insert(&instruction);
    }
  }

  bool isLive(const Instruction& instruction) const { return live_.contains(&instruction); }

  const ControlDependence control;

 private:
  void mark(const Value* value) {
    const auto* instruction = llvm::dyn_cast<Instruction>(value);
    if (instruction && live_.insert(instruction).second) pending_.push_back(instruction);
  }

  void markStoresTo(const Value* memory) {
    for (const Instruction* store : std::exchange(storesTo_[memory], {})) mark(store);
  }

  void markCauses(const Instruction& instruction) {
    for (const Value* operand : instruction.operands()) {
      mark(operand);
      if (isArgumentMemory(operand) && llvm::isa<llvm::CallInst>(instruction)) markStoresTo(operand);
    }
    if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
      for (const BasicBlock* from : phi->blocks()) mark(from->getTerminator());
    if (llvm::isa<llvm::LoadInst>(instruction)) markStoresTo(accessedMemory(instruction));
    const BasicBlock& block = *instruction.getParent();
    if (liveBlocks_[block.getNumber()]) return;
    liveBlocks_[block.getNumber()] = true;
    for (const Instruction* branch : control.branchesDeciding(block)) mark(branch);
  }

  llvm::DenseSet<const Instruction*> live_;
  std::vector<bool> liveBlocks_;
  llvm::SmallVector<const Instruction*, 64> pending_;
  llvm::DenseMap<const Value*, llvm::SmallVector<const Instruction*, 4>>
      storesTo_;  ///< Live only once something live reads the variable.
};

}  // namespace

bool removeDeadCode(llvm::Function& function, bool ownsStatics, bool keepsValues) {
  Liveness liveness(function, ownsStatics);
  if (keepsValues) liveness.keepUnusedValues(function);
  llvm::SmallVector<Instruction*, 64> dead;
  for (Instruction& instruction : llvm::instructions(function))
    if (!liveness.isLive(instruction) && (!instruction.isTerminator() || instruction.getNumOperands() > 1))
      dead.push_back(&instruction);
  const bool removesBranch = llvm::any_of(dead, [](const Instruction* each) { return each->isTerminator(); });
  for (Instruction* instruction : dead) {
    instruction->dropAllReferences();
    // Nothing live lies between a dead branch and its join, and no live phi node there tells the paths apart.
    if (instruction->isTerminator())
      llvm::BranchInst::Create(liveness.control.joinOf(*instruction->getParent()), instruction->getIterator());
  }
  for (Instruction* instruction : dead) instruction->eraseFromParent();
  return removesBranch;
}

}  // namespace hlsl2x::dxil
