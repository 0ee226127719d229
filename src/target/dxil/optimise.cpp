// SimplifyCFG and InstCombine are left out on purpose. The first threads jumps, which changes the lanes that meet at a
// wave operation and can make loops irreducible; the second makes intrinsics and types that DXIL does not have.
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "target/dxil/debug_values.h"
#include "target/dxil/fold.h"
#include "target/dxil/program.h"
#include "target/dxil/share_values.h"
#include "target/dxil/simplify.h"

namespace hlsl2x::dxil {
namespace {

using llvm::AllocaInst;
using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// A round makes work for the next only where one array holds another's index, so few are ever needed.
constexpr unsigned kMaxRounds = 8;

llvm::SmallVector<AllocaInst*, 64> localArraysOf(llvm::Function& function) {
  llvm::SmallVector<AllocaInst*, 64> locals;
  for (Instruction& instruction : function.getEntryBlock())
    if (auto* local = llvm::dyn_cast<AllocaInst>(&instruction);
        local && local->getAllocatedType()->isArrayTy() && !isArgumentMemory(local))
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

/// Returns whether it split any.
bool splitArrays(Program& program, llvm::Function& function) {
  bool hasSplit = false;
  for (AllocaInst* array : localArraysOf(function)) hasSplit |= splitArray(program, *array);
  return hasSplit;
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

/// An output that is given what was never assigned is not written at all.
void dropUnsetOutputs(llvm::Function& function) {
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function)))
    if (writesSignature(operationOf(&instruction)) && operationOf(operandOf(instruction, 3)) == Op::Unset)
      instruction.eraseFromParent();
}

/// Elsewhere it reads as zero.
template <Value* (*fold)(const Instruction&)>
Value* foldUnsetOr(const Instruction& instruction) {
  return operationOf(&instruction) == Op::Unset ? llvm::Constant::getNullValue(instruction.getType())
                                                : fold(instruction);
}

void tidyBlocks(llvm::Function& function) {
  if (llvm::any_of(llvm::drop_begin(function), [](const BasicBlock& block) { return llvm::pred_empty(&block); }))
    llvm::EliminateUnreachableBlocks(function);
  mergeStraightLines(function);
}

void pruneFunction(const Program& program, llvm::Function& function, bool ownsStatics) {
  if (removeDeadCode(function, ownsStatics, !program.context.options.dxil.optimise))
    llvm::EliminateUnreachableBlocks(function);
  mergeStraightLines(function);
}

/// Leaves in memory only the arrays that have an index which is not a constant.
void enterSsaForm(Program& program, llvm::Function& function) {
  tidyBlocks(function);
  splitArrays(program, function);
  for (unsigned round = 1;; ++round) {
    promoteScalars(function);
    simplify(function, foldAsDirect3D);
    if (round == kMaxRounds || !splitArrays(program, function)) return;
  }
}

void optimiseFunction(Program& program, llvm::Function& function, bool ownsStatics) {
  const Options& options = program.context.options;
  enterSsaForm(program, function);
  if (options.dxil.optimise)
    for (AllocaInst* array : localArraysOf(function)) splitComponents(*array);
  dropUnsetOutputs(function);
  pruneFunction(program, function, ownsStatics);

  // Fast math needs the marks for `precise`. They come after the sharing, which keeps the first of two equal
  // instructions, whichever had the mark.
  const bool mayHavePrecise = program.operations.isDeclared(Op::Precise);
  const Folder foldExactly = foldUnsetOr<foldAsDirect3D>;
  const Folder fold = options.language.strictIeee ? foldExactly : Folder(foldUnsetOr<foldAsFastMath>);
  Leftovers leftovers;
  if (options.dxil.optimise)
    leftovers = shareValues(function, mayHavePrecise ? foldExactly : fold);
  else
    leftovers.needsSimplifying = llvm::any_of(llvm::instructions(function), fold);
  if (mayHavePrecise) spreadPrecise(function);
  if (leftovers.needsSimplifying || mayHavePrecise)
    simplify(function, fold);
  else if (!leftovers.hasDeadCode)
    return;
  pruneFunction(program, function, ownsStatics);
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
    tidyBlocks(function);
    promoteScalars(function);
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
