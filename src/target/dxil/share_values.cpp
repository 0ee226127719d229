// LLVM's EarlyCSE takes over twice as long, since it simplifies every instruction again. It also learns from a branch
// on Op::OpaqueTrue, which must stay unknown.
#include "target/dxil/share_values.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>

#include "target/dxil/instructions.h"
#include "target/dxil/operations.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// Names a state of memory. Each write, and each join of paths, begins another.
using Epoch = uint32_t;
constexpr Epoch kAnyEpoch = 0;

/// A phi node finds an edge by searching, which for every edge of a long switch would take quadratic time.
constexpr unsigned kMostEdgesSearched = 32;

/// Whether it gives the same value with its two operands exchanged, and for a comparison its predicate too.
bool canSwapOperands(const Instruction& instruction) {
  return llvm::isa<llvm::CmpInst>(instruction) || Instruction::isCommutative(instruction.getOpcode());
}

bool isSwapOf(const Instruction& a, const Instruction& b) {
  if (a.getOpcode() != b.getOpcode() || !canSwapOperands(a)) return false;
  if (a.getOperand(0) != b.getOperand(1) || a.getOperand(1) != b.getOperand(0)) return false;
  const auto* comparison = llvm::dyn_cast<llvm::CmpInst>(&a);
  return !comparison || comparison->getSwappedPredicate() == llvm::cast<llvm::CmpInst>(b).getPredicate();
}

/// An instruction as a key, equal to those that give the same value.
struct Computation {
  Instruction* instruction = nullptr;
  /// Its block, if the lanes that run it together matter, as for a derivative.
  const BasicBlock* lanes = nullptr;
  Epoch epoch = kAnyEpoch;
  uint32_t hash = 0;

  static Computation of(Instruction& instruction, Epoch epoch) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const BasicBlock* lanes = call && dependsOnLanes(operationOf(call)) ? instruction.getParent() : nullptr;
    const auto mix = [](uint32_t sofar, const void* next) -> uint32_t {
      return llvm::DenseMapInfo<uint64_t>::getHashValue((uint64_t{sofar} << 16) + reinterpret_cast<uintptr_t>(next));
    };
    uint32_t hash = mix(epoch << 8 | instruction.getOpcode(), lanes);
    if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction)) hash += part->getIndices().front();
    if (canSwapOperands(instruction))
      hash = mix(hash, instruction.getOperand(0)) + mix(hash, instruction.getOperand(1));
    else
      for (const Value* operand : instruction.operand_values()) hash = mix(hash, operand);
    return {&instruction, lanes, epoch, hash};
  }

  // For DenseSet.
  static Computation getEmptyKey() { return {}; }
  static Computation getTombstoneKey() { return {.hash = 1}; }
  static unsigned getHashValue(const Computation& key) { return key.hash; }
  static bool isEqual(const Computation& a, const Computation& b) {
    if (a.hash != b.hash || a.epoch != b.epoch || a.lanes != b.lanes) return false;
    if (!a.instruction || !b.instruction) return a.instruction == b.instruction;
    return a.instruction->isIdenticalTo(b.instruction) || isSwapOf(*a.instruction, *b.instruction);
  }
};

/// Walks the dominator tree from the top. What it learns holds below the block where it learnt it. The walk never
/// comes back to such a place once it has left it, so each table needs only the latest entry for a key.
class Sharer {
 public:
  Sharer(llvm::Function& function, Folder fold)
      : fold_(fold),
        layout_(function.getDataLayout()),
        dominators_(function),
        lastEpochs_(function.getMaxBlockNumber(), kAnyEpoch) {
    dominators_.updateDFSNumbers();
  }

  Leftovers run() {
    llvm::SmallVector<const llvm::DomTreeNode*, 16> pending = {dominators_.getRootNode()};
    while (!pending.empty()) {
      const llvm::DomTreeNode* node = pending.pop_back_val();
      visitBlock(*node->getBlock());
      // In the order of the code, so that a join comes after the paths to it.
      const size_t first = pending.size();
      llvm::append_range(pending, *node);
      std::sort(pending.begin() + first, pending.end(),
                [](const auto* a, const auto* b) { return a->getBlock()->getNumber() > b->getBlock()->getNumber(); });
    }
    // Those left are phi nodes of loops, whose operands changed after their visit.
    leftovers_.needsSimplifying |= llvm::any_of(
        changed_, [&](llvm::User* phi) { return simplerValue(*llvm::cast<Instruction>(phi), layout_) != nullptr; });
    return leftovers_;
  }

 private:
  struct Fact {
    Value* value = nullptr;
    const BasicBlock* since = nullptr;
  };

  bool dominatesHere(const BasicBlock* block) const { return block == here_ || dominators_.dominates(block, here_); }
  Value* valueOf(const Fact& fact) const { return fact.value && dominatesHere(fact.since) ? fact.value : nullptr; }

  void visitBlock(BasicBlock& block) {
    here_ = &block;
    unreadStore_ = nullptr;
    const BasicBlock* from = block.getSinglePredecessor();
    epoch_ = from ? lastEpochs_[from->getNumber()] : ++latestEpoch_;
    if (from) learnFrom(*from->getTerminator());
    for (Instruction& instruction : llvm::make_early_inc_range(block)) visit(instruction);
    leftovers_.needsSimplifying |= isDecided(*block.getTerminator());
    lastEpochs_[block.getNumber()] = epoch_;
    // A phi node uses its operand at the end of the block that it comes from.
    if (BasicBlock* next = block.getSingleSuccessor())
      for (llvm::PHINode& phi : next->phis())
        if (phi.getType()->isIntegerTy(1) && phi.getNumIncomingValues() <= kMostEdgesSearched)
          useKnownCondition(phi.getOperandUse(phi.getBasicBlockIndex(&block)));
  }

  void learnFrom(const Instruction& terminator) {
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
    if (!branch || !branch->isConditional()) return;
    const Value* condition = branch->getCondition();
    if (llvm::isa<Instruction>(condition) && operationOf(condition) != Op::OpaqueTrue)
      conditions_[condition] = {llvm::ConstantInt::getBool(branch->getContext(), branch->getSuccessor(0) == here_),
                                here_};
  }

  void useKnownCondition(llvm::Use& operand) {
    Value* known = operand->getType()->isIntegerTy(1) ? valueOf(conditions_.lookup(operand)) : nullptr;
    if (!known) return;
    operand.set(known);
    changed_.insert(operand.getUser());
    leftovers_.hasDeadCode = true;
  }

  void visit(Instruction& instruction) {
    const bool isPhi = llvm::isa<llvm::PHINode>(instruction);
    if (!isPhi && !conditions_.empty())
      for (llvm::Use& operand : instruction.operands()) useKnownCondition(operand);
    const bool hasChanged = changed_.erase(&instruction);
    if (instruction.isTerminator() || llvm::isa<llvm::AllocaInst>(instruction)) return;
    Value* simpler = fold_(instruction);
    if (!simpler && hasChanged && !instruction.use_empty()) simpler = simplerValue(instruction, layout_);
    if (simpler) {
      leftovers_.hasDeadCode = true;
      return giveWay(instruction, simpler);
    }
    if (isPhi) return;
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) return visitLoad(*load);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) return visitStore(*store);
    const MemoryAccess access = memoryAccessOf(instruction);
    if (access != MemoryAccess::None) unreadStore_ = nullptr;
    if (access == MemoryAccess::Writes)
      epoch_ = ++latestEpoch_;
    else
      share(instruction, access == MemoryAccess::Reads ? epoch_ : kAnyEpoch);
  }

  void share(Instruction& instruction, Epoch epoch) {
    const auto [earlier, isNew] = computations_.insert(Computation::of(instruction, epoch));
    if (isNew) return;
    if (dominatesHere(earlier->instruction->getParent()))
      giveWay(instruction, earlier->instruction);
    else
      earlier->instruction = &instruction;
  }

  void visitLoad(llvm::LoadInst& load) {
    Fact& contents = contents_[{load.getPointerOperand(), epoch_}];
    if (Value* known = valueOf(contents); known && known->getType() == load.getType()) {
      leftovers_.hasDeadCode |= !llvm::isa<llvm::LoadInst>(known);
      return giveWay(load, known);
    }
    contents = {&load, here_};
    unreadStore_ = nullptr;
  }

  void visitStore(llvm::StoreInst& store) {
    Value* value = store.getValueOperand();
    const Value* address = store.getPointerOperand();
    if (valueOf(contents_.lookup({address, epoch_})) == value) return eraseStore(store);
    if (unreadStore_ && unreadStore_->getPointerOperand() == address && unreadStore_->isSameOperationAs(&store))
      eraseStore(*unreadStore_);
    unreadStore_ = &store;
    epoch_ = ++latestEpoch_;
    contents_[{address, epoch_}] = {value, here_};
  }

  void eraseStore(llvm::StoreInst& store) {
    store.eraseFromParent();
    leftovers_.hasDeadCode = true;
  }

  void giveWay(Instruction& instruction, Value* value) {
    changed_.insert_range(instruction.users());
    // A phi node can use itself.
    changed_.erase(&instruction);
    replace(instruction, value);
  }

  const Folder fold_;
  const llvm::DataLayout& layout_;
  llvm::DominatorTree dominators_;
  const BasicBlock* here_ = nullptr;

  Epoch epoch_ = kAnyEpoch;
  Epoch latestEpoch_ = kAnyEpoch;
  std::vector<Epoch> lastEpochs_;           ///< By block.
  llvm::StoreInst* unreadStore_ = nullptr;  ///< The last access to memory in this block, if that is a store.

  llvm::DenseSet<Computation, Computation> computations_;
  llvm::DenseMap<std::pair<const Value*, Epoch>, Fact> contents_;  ///< By address.
  llvm::DenseMap<const Value*, Fact> conditions_;
  llvm::SmallPtrSet<llvm::User*, 16> changed_;  ///< The instructions that have a new operand, until they are visited.
  Leftovers leftovers_;
};

}  // namespace

Leftovers shareValues(llvm::Function& function, Folder fold) {
  function.renumberBlocks();
  return Sharer(function, fold).run();
}

}  // namespace hlsl2x::dxil
