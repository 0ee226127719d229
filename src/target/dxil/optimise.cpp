// SimplifyCFG and InstCombine are left out on purpose. The first threads jumps, which changes the lanes that meet at a
// wave operation and can make loops irreducible; the second makes intrinsics and types that DXIL does not have.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "target/dxil/debug_values.h"
#include "target/dxil/fold.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// Each round can only make work for the next through a loop's phi nodes or an array, so few are ever needed.
constexpr unsigned kMaxRounds = 8;

using Folder = Value* (*)(const Instruction&);

llvm::SmallVector<AllocaInst*, 64> localsOf(llvm::Function& function) {
  llvm::SmallVector<AllocaInst*, 64> locals;
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* local = llvm::dyn_cast<AllocaInst>(&instruction); local && !isArgumentMemory(local))
      locals.push_back(local);
  return locals;
}

/// Gives each element of an array a variable of its own, if every index is a constant.
bool splitArray(Program& program, AllocaInst& array) {
  const auto isConstantIndex = [](const llvm::User* user) {
    const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    return !element || element->hasAllConstantIndices();
  };
  if (!llvm::all_of(array.users(), isConstantIndex)) return false;
  llvm::IRBuilder<> builder(&array);
  llvm::Type* type = array.getAllocatedType()->getArrayElementType();
  Value* unset = program.operations.call(builder, Op::Unset, {}, type);
  llvm::DenseMap<uint64_t, Value*> elements;
  const auto elementAt = [&](uint64_t index) {
    Value*& element = elements[index];
    if (!element) builder.CreateStore(unset, element = builder.CreateAlloca(type));
    return element;
  };
  for (llvm::User* user : llvm::make_early_inc_range(array.users())) {
    auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (!address) continue;
    replace(*address, elementAt(llvm::cast<llvm::ConstantInt>(address->getOperand(2))->getZExtValue()));
  }
  if (!array.use_empty()) elementAt(0);
  declareElements(array, elements);
  if (!array.use_empty()) array.replaceAllUsesWith(elementAt(0));
  array.eraseFromParent();
  return true;
}

/// Whether it is a branch or switch on a constant.
bool isDecided(const Instruction& instruction) {
  return instruction.isTerminator() && instruction.getNumOperands() > 1 &&
         llvm::isa<llvm::ConstantInt>(instruction.getOperand(0));
}

/// Propagates constants and follows the branches that they decide. Returns whether a second sweep could find more.
bool simplify(llvm::Function& function, Folder fold) {
  const llvm::SimplifyQuery query(function.getDataLayout(), nullptr, nullptr, nullptr, nullptr, true, false);
  llvm::SmallPtrSet<const BasicBlock*, 32> live = {&function.getEntryBlock()};
  bool again = false;
  for (BasicBlock* block : llvm::ReversePostOrderTraversal(&function)) {
    if (!live.contains(block)) {
      // Its edges go now, so that the phi nodes after it fold in this sweep.
      for (BasicBlock* successor : llvm::successors(block)) successor->removePredecessor(block, true);
      block->getTerminator()->eraseFromParent();
      new llvm::UnreachableInst(function.getContext(), block);
      again = true;
      continue;
    }
    for (Instruction& instruction : llvm::make_early_inc_range(*block)) {
      if (instruction.use_empty()) continue;
      Value* simpler = fold(instruction);
      if (!simpler && !llvm::isa<llvm::CallInst>(instruction)) simpler = llvm::simplifyInstruction(&instruction, query);
      if (!simpler) continue;
      again |= llvm::any_of(instruction.users(), [&](const llvm::User* user) {
        const auto* phi = llvm::dyn_cast<llvm::PHINode>(user);
        return phi && live.contains(phi->getParent());
      });
      replace(instruction, simpler);
    }
    if (isDecided(*block->getTerminator())) again |= llvm::ConstantFoldTerminator(block);
    live.insert_range(llvm::successors(block));
  }
  llvm::EliminateUnreachableBlocks(function);
  return again;
}

void mergeStraightLines(llvm::Function& function) {
  for (BasicBlock& block : llvm::make_early_inc_range(function)) llvm::MergeBlockIntoPredecessor(&block);
}

/// Marks all that the `precise` values are computed from, through memory too. Returns whether there are any.
bool spreadPrecise(llvm::Function& function) {
  llvm::SmallVector<const Value*, 32> pending;
  llvm::DenseMap<const Value*, llvm::SmallVector<const Value*, 4>> stored;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction))
      stored[accessedMemory(*store)].push_back(store->getValueOperand());
    if (operationOf(&instruction) != Op::Precise) continue;
    pending.push_back(operandOf(instruction, 0));
    instruction.eraseFromParent();
  }
  if (pending.empty()) return false;
  llvm::SmallPtrSet<const Value*, 32> seen;
  while (!pending.empty()) {
    auto* instruction = llvm::dyn_cast<Instruction>(const_cast<Value*>(pending.pop_back_val()));
    if (!instruction || !seen.insert(instruction).second) continue;
    if (instruction->getType()->isFloatingPointTy() || llvm::isa<llvm::FCmpInst>(instruction))
      markPrecise(*instruction);
    llvm::append_range(pending, instruction->operand_values());
    if (llvm::isa<llvm::LoadInst>(instruction))
      llvm::append_range(pending, std::exchange(stored[accessedMemory(*instruction)], {}));
  }
  return true;
}

/// What was never assigned reads as zero, but an output that is given it is not written at all. Returns whether any
/// instruction now has such a zero.
bool replaceUnset(llvm::Function& function) {
  llvm::SmallVector<Instruction*, 16> markers;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const Op op = operationOf(&instruction);
    if (op == Op::Unset && !instruction.use_empty()) markers.push_back(&instruction);
    if (writesSignature(op) && operationOf(operandOf(instruction, 3)) == Op::Unset) instruction.eraseFromParent();
  }
  for (Instruction* marker : markers) replace(*marker, llvm::Constant::getNullValue(marker->getType()));
  return !markers.empty();
}

void enterSsaForm(llvm::Function& function) {
  llvm::EliminateUnreachableBlocks(function);
  mergeStraightLines(function);
  promoteScalars(function);
}

void pruneFunction(const Program& program, llvm::Function& function, bool ownsStatics) {
  removeDeadCode(function, ownsStatics, !program.context.options.dxil.optimise);
  llvm::EliminateUnreachableBlocks(function);
  mergeStraightLines(function);
}

void shareExpressions(llvm::Function& function) {
  llvm::FunctionAnalysisManager analyses;
  analyses.registerPass([] { return llvm::PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return llvm::DominatorTreeAnalysis(); });
  analyses.registerPass([] { return llvm::AssumptionAnalysis(); });
  analyses.registerPass([] { return llvm::TargetIRAnalysis(); });
  analyses.registerPass([] { return llvm::TargetLibraryAnalysis(); });
  llvm::EarlyCSEPass().run(function, analyses);
}

void optimiseFunction(Program& program, llvm::Function& function, bool ownsStatics) {
  const Options& options = program.context.options;
  enterSsaForm(function);
  for (unsigned round = 0; round < kMaxRounds; ++round) {
    const bool again = simplify(function, foldAsDirect3D);
    bool split = false;
    for (AllocaInst* array : localsOf(function)) split |= splitArray(program, *array);
    if (split) promoteScalars(function);
    if (!again && !split) break;
  }
  if (options.dxil.optimise)
    for (AllocaInst* array : localsOf(function)) splitComponents(*array);
  const bool hadUnset = replaceUnset(function);
  pruneFunction(program, function, ownsStatics);
  if (options.dxil.optimise) shareExpressions(function);
  // After that, since of two equal instructions the first is kept, whichever had the mark.
  const bool hasPrecise = spreadPrecise(function);

  // EarlyCSE finds constants from stores and branch conditions, and fast math needs the marks for `precise`.
  const Folder fold = options.language.strictIeee ? foldAsDirect3D : foldAsFastMath;
  const bool canFold =
      hadUnset || llvm::any_of(llvm::instructions(function), [&](Instruction& i) { return isDecided(i) || fold(i); });
  for (unsigned round = 0; canFold && round < kMaxRounds; ++round)
    if (!simplify(function, fold)) break;
  if (canFold || hasPrecise) pruneFunction(program, function, ownsStatics);
}

}  // namespace

void optimise(Program& program) {
  for (const Entry& entry : program.entries)
    for (llvm::Function* function : entry.functions()) optimiseFunction(program, *function, !entry.sharesStatics);
}

void tidy(Program& program) {
  bool hasPrecise = false;
  for (llvm::Function& function : program.module) {
    if (function.empty()) continue;
    enterSsaForm(function);
    hasPrecise |= spreadPrecise(function);
    pruneFunction(program, function, false);
  }
  // The calls are kept, so a precise value may have been computed in any function.
  if (!hasPrecise) return;
  for (llvm::Function& function : program.module)
    for (Instruction& instruction : llvm::instructions(function))
      if (llvm::isa<llvm::FPMathOperator>(instruction)) markPrecise(instruction);
}

}  // namespace hlsl2x::dxil
