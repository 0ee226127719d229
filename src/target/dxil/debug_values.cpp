#include "target/dxil/debug_values.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/IR/DebugInfo.h>

#include "target/dxil/debug_types.h"
#include "target/dxil/operations.h"
#include "target/dxil/signature.h"

namespace hlsl2x::dxil {

using llvm::DbgVariableRecord;
using llvm::Value;

void SlotWatcher::reach(llvm::Instruction& instruction, llvm::function_ref<Value*(const Value*)> current) {
  for (DbgVariableRecord& record : llvm::make_early_inc_range(llvm::filterDbgVars(instruction.getDbgRecordRange()))) {
    const Value* slot = record.isDbgDeclare() ? record.getAddress() : nullptr;
    Value* value = slot ? current(slot) : nullptr;
    if (!value) continue;
    llvm::DILocation* location = record.getDebugLoc().get();
    watches_[{slot, location->getInlinedAt()}].push_back({record.getVariable(), record.getExpression(), location});
    if (!llvm::isa<llvm::UndefValue>(value) && operationOf(value) != Op::Unset)
      DbgVariableRecord::createDbgVariableRecord(value, record.getVariable(), record.getExpression(), location, record);
    record.eraseFromParent();
  }
}

void SlotWatcher::assign(const Value* slot, Value* value, llvm::BasicBlock::iterator position) {
  if (watches_.empty() || operationOf(value) == Op::Unset) return;
  for (const llvm::DILocation* at = position->getDebugLoc().get(); at; at = at->getInlinedAt()) {
    const auto found = watches_.find({slot, at->getInlinedAt()});
    if (found == watches_.end()) continue;
    for (const Watch& watch : found->second)
      position->getParent()->insertDbgRecordBefore(
          DbgVariableRecord::createDbgVariableRecord(value, watch.variable, watch.piece, watch.location), position);
  }
}

bool isWorthKeeping(const llvm::Instruction& instruction) {
  const auto isPlain = [](const Value* value) {
    const llvm::Type* type = value->getType();
    return type->isFloatTy() || type->isIntegerTy(32) || type->isIntegerTy(1);
  };
  if (!isPlain(&instruction)) return false;
  if (const auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(&instruction))
    return operationOf(part->getAggregateOperand()) != Op::LoadConstants && part->getIndices().front() < kRowComponents;
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call ? roleOf(operationOf(call)) != Role::Arithmetic
           : !llvm::isa<llvm::BinaryOperator, llvm::CmpInst, llvm::CastInst, llvm::SelectInst>(instruction))
    return false;
  // The validator refuses some arithmetic on constants, and a division of integers by zero.
  const auto operands = call ? call->args() : instruction.operands();
  return !instruction.isIntDivRem() && llvm::all_of(operands, isPlain) &&
         !llvm::all_of(operands, llvm::IsaPred<llvm::Constant>);
}

void declareElements(llvm::AllocaInst& array, const llvm::DenseMap<uint64_t, Value*>& elements) {
  if (!array.isUsedByMetadata()) return;
  llvm::SmallVector<std::pair<uint64_t, Value*>, 16> inOrder(elements.begin(), elements.end());
  llvm::sort(inOrder, llvm::less_first());
  const uint64_t length = array.getAllocatedType()->getArrayNumElements();
  const uint64_t width = array.getAllocatedType()->getArrayElementType()->getPrimitiveSizeInBits();
  for (DbgVariableRecord* whole : llvm::findDVRDeclares(&array)) {
    llvm::DILocalVariable* variable = whole->getVariable();
    const uint64_t start = startOf(*whole->getExpression());
    const llvm::SmallVector<Dimension, 3> dimensions = dimensionsAt(variable->getType(), start);
    for (const auto& [index, slot] : inOrder) {
      if (index >= length) break;
      const uint64_t offset = start + distanceOf(dimensions, index);
      DbgVariableRecord::createDVRDeclare(slot, variable, pieceOf(*variable, offset, width), whole->getDebugLoc().get(),
                                          *whole);
    }
    whole->eraseFromParent();
  }
}

void declareComponents(llvm::AllocaInst& array, llvm::ArrayRef<Value*> parts) {
  if (!array.isUsedByMetadata()) return;
  const llvm::Type* type = array.getAllocatedType();
  const uint64_t size = type->getArrayNumElements() / parts.size() * type->getArrayElementType()->getScalarSizeInBits();
  for (DbgVariableRecord* whole : llvm::findDVRDeclares(&array)) {
    llvm::DILocalVariable* variable = whole->getVariable();
    const uint64_t start = startOf(*whole->getExpression());
    const llvm::SmallVector<Dimension, 3> dimensions = dimensionsAt(variable->getType(), start);
    if (llvm::SmallVector<Dimension, 3> ofPart = dimensions; thinOut(ofPart, parts.size()))
      for (const auto [index, part] : llvm::enumerate(parts))
        DbgVariableRecord::createDVRDeclare(part, variable,
                                            pieceOf(*variable, start + distanceOf(dimensions, index), size),
                                            whole->getDebugLoc().get(), *whole);
    whole->eraseFromParent();
  }
}

}  // namespace hlsl2x::dxil
