#include "target/dxil/emit/code_builder.h"

#include <numeric>

#include <llvm/IR/CFG.h>

#include "ir/queries.h"
#include "support/internal_error.h"
#include "target/dxil/fold.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::BinaryOp;
using ir::ScalarKind;
using llvm::BasicBlock;
using llvm::CmpInst;
using llvm::Constant;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kMaxOperations = 2'000'000;
constexpr unsigned kStatusField = 4;

CmpInst::Predicate predicateOf(BinaryOp op, ScalarKind kind) {
  switch (op) {
    case BinaryOp::Less: return byKind(kind, CmpInst::FCMP_OLT, CmpInst::ICMP_SLT, CmpInst::ICMP_ULT);
    case BinaryOp::LessEqual: return byKind(kind, CmpInst::FCMP_OLE, CmpInst::ICMP_SLE, CmpInst::ICMP_ULE);
    case BinaryOp::Greater: return byKind(kind, CmpInst::FCMP_OGT, CmpInst::ICMP_SGT, CmpInst::ICMP_UGT);
    case BinaryOp::GreaterEqual: return byKind(kind, CmpInst::FCMP_OGE, CmpInst::ICMP_SGE, CmpInst::ICMP_UGE);
    case BinaryOp::Equal: return ir::isFloat(kind) ? CmpInst::FCMP_OEQ : CmpInst::ICMP_EQ;
    default: return ir::isFloat(kind) ? CmpInst::FCMP_UNE : CmpInst::ICMP_NE;
  }
}

Instruction::BinaryOps opcodeOf(BinaryOp op, ScalarKind kind) {
  const bool isFloat = ir::isFloat(kind);
  switch (op) {
    case BinaryOp::Add: return isFloat ? Instruction::FAdd : Instruction::Add;
    case BinaryOp::Subtract: return isFloat ? Instruction::FSub : Instruction::Sub;
    case BinaryOp::Multiply: return isFloat ? Instruction::FMul : Instruction::Mul;
    case BinaryOp::Divide: return byKind(kind, Instruction::FDiv, Instruction::SDiv, Instruction::UDiv);
    case BinaryOp::Remainder: return byKind(kind, Instruction::FRem, Instruction::SRem, Instruction::URem);
    case BinaryOp::ShiftLeft: return Instruction::Shl;
    case BinaryOp::ShiftRight: return ir::isSigned(kind) ? Instruction::AShr : Instruction::LShr;
    case BinaryOp::And: return Instruction::And;
    case BinaryOp::Or: return Instruction::Or;
    case BinaryOp::Xor: return Instruction::Xor;
    default: internalError("not an arithmetic operator");
  }
}

Value* folded(Instruction* instruction) {
  Value* known = foldAsDirect3D(*instruction);
  if (!known) return instruction;
  instruction->eraseFromParent();
  return known;
}

}  // namespace

void CodeBuilder::requireModel(unsigned model, llvm::StringRef feature) {
  if (!program.mayUse(model)) refuse(diag::NeedsModel, feature, model % 10);
}

void CodeBuilder::charge(uint64_t operations) {
  work_ += operations;
  if (work_ > kMaxOperations) refuse(diag::TooLarge, kMaxOperations);
}

void CodeBuilder::beginFunction(llvm::Function* function) {
  SetInsertPoint(BasicBlock::Create(getContext(), "entry", function));
  BasicBlock* start = newBlock("start");
  prologueEnd_ = CreateBr(start);
  startBlock(start);
}

BasicBlock* CodeBuilder::newBlock(const char* name) {
  return BasicBlock::Create(getContext(), name, GetInsertBlock()->getParent());
}

/// Blocks lie in the order in which they are filled, so each comes after those that dominate it.
void CodeBuilder::startBlock(BasicBlock* block) {
  if (block != &block->getParent()->back()) block->moveAfter(&block->getParent()->back());
  SetInsertPoint(block);
}

llvm::Instruction* CodeBuilder::jump(BasicBlock* target) {
  if (isUnreachable()) return CreateUnreachable();
  return CreateBr(target);
}

bool CodeBuilder::isUnreachable() const { return llvm::pred_empty(GetInsertBlock()); }

Value* CodeBuilder::newLocal(llvm::Type* type, llvm::StringRef name) {
  return new llvm::AllocaInst(type, 0, nullptr, program.module.getDataLayout().getABITypeAlign(type), name,
                              prologueEnd_->getIterator());
}

Value* CodeBuilder::knownValue(const Value* slot) const {
  const auto known = known_.find(slot);
  return known != known_.end() && known->second.block == GetInsertBlock() ? known->second.value : nullptr;
}

Value* CodeBuilder::loadScalar(llvm::Type* type, Value* slot) {
  if (!llvm::isa<llvm::AllocaInst>(slot)) return CreateLoad(type, slot);
  if (Value* known = trustsKnownValues ? knownValue(slot) : nullptr) return known;
  Value* loaded = CreateLoad(type, slot);
  if (trustsKnownValues) known_[slot] = {loaded, GetInsertBlock()};
  return loaded;
}

void CodeBuilder::storeScalar(Value* value, Value* slot) {
  CreateStore(value, slot);
  if (llvm::isa<llvm::AllocaInst>(slot)) known_[slot] = {value, GetInsertBlock()};
}

llvm::GlobalVariable* CodeBuilder::newGlobal(Constant* initialiser, llvm::StringRef name, unsigned addressSpace) {
  const auto linkage = addressSpace == 0 ? llvm::GlobalValue::InternalLinkage : llvm::GlobalValue::ExternalLinkage;
  auto* global = new llvm::GlobalVariable(program.module, initialiser->getType(), false, linkage, initialiser, name,
                                          nullptr, llvm::GlobalValue::NotThreadLocal, addressSpace);
  global->setAlignment(program.module.getDataLayout().getABITypeAlign(initialiser->getType()));
  return global;
}

llvm::Type* CodeBuilder::typeOf(ScalarKind kind) {
  switch (kind) {
    case ScalarKind::Bool: return getInt1Ty();
    case ScalarKind::Half: return getHalfTy();
    case ScalarKind::Float: return getFloatTy();
    case ScalarKind::Double: return getDoubleTy();
    default: return getIntNTy(ir::bitWidth(kind));
  }
}

llvm::Constant* CodeBuilder::constant(ScalarKind kind, ir::Scalar value) {
  llvm::Type* type = typeOf(kind);
  // LLVM would round the double in software, which shows in large tables.
  if (kind == ScalarKind::Float)
    return llvm::ConstantFP::get(getContext(), llvm::APFloat(static_cast<float>(value.asFloat())));
  if (ir::isFloat(kind)) return llvm::ConstantFP::get(type, value.asFloat());
  return llvm::ConstantInt::get(type, llvm::APInt(64, value.bits).trunc(type->getIntegerBitWidth()));
}

Value* CodeBuilder::operation(Op op, ScalarList operands, llvm::Type* overload) {
  llvm::CallInst* result = program.operations.call(*this, op, operands, overload);
  waveCount_ += isWaveOperation(op) ? 1 : 0;
  // `check` never refuses arithmetic.
  if (roleOf(op) != Role::Arithmetic) program.sources[result] = range;
  return folded(result);
}

void CodeBuilder::appendPadded(Scalars& operands, ScalarList values, unsigned count, llvm::Type* type) {
  llvm::append_range(operands, values);
  operands.append(count - values.size(), absent(type));
}

Scalars CodeBuilder::extract(Value* aggregate, unsigned count) {
  Scalars result;
  for (unsigned i = 0; i < count; ++i) result.push_back(CreateExtractValue(aggregate, i));
  return result;
}

/// DXIL can only test a status where it is read, so a variable holds the answer.
Value* CodeBuilder::statusOf(Value* read) {
  Value* isMapped = operation(Op::FullyMapped, {CreateExtractValue(read, kStatusField)});
  return represent(isMapped, getInt32Ty());
}

Value* CodeBuilder::arithmetic(BinaryOp op, ScalarKind kind, Value* left, Value* right) {
  if (ir::isComparison(op)) return CreateCmp(predicateOf(op, kind), left, right);
  const Instruction::BinaryOps opcode = opcodeOf(op, kind);
  if (Instruction::isShift(opcode)) right = CreateAnd(right, ir::bitWidth(kind) - 1);
  const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(right);
  if (Instruction::isIntDivRem(opcode) && divisor && (divisor->isZero() || divisor->isMinusOne()))
    return folded(Insert(llvm::BinaryOperator::Create(opcode, left, right)));
  return CreateBinOp(opcode, left, right);
}

/// LLVM 3.7 has no `fneg`.
Value* CodeBuilder::negate(Value* operand) {
  if (operand->getType()->isIntegerTy()) return CreateNeg(operand);
  return CreateFSub(llvm::ConstantFP::getNegativeZero(operand->getType()), operand);
}

Value* CodeBuilder::select(Value* condition, Value* then, Value* otherwise) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(condition)) return known->isOne() ? then : otherwise;
  if (then == getTrue()) return CreateOr(condition, otherwise);
  if (otherwise == getFalse()) return CreateAnd(condition, then);
  return CreateSelect(condition, then, otherwise);
}

Value* CodeBuilder::pick(Value* index, ScalarList choices) {
  Value* result = choices.front();
  for (unsigned i = 1; i < choices.size(); ++i) result = select(CreateICmpEQ(index, i32(i)), choices[i], result);
  return result;
}

Value* CodeBuilder::convert(Value* operand, ScalarKind from, ScalarKind to) {
  llvm::Type* type = typeOf(to);
  if (operand->getType() == type) return operand;
  if (to == ScalarKind::Bool)
    return arithmetic(BinaryOp::NotEqual, from, operand, llvm::Constant::getNullValue(operand->getType()));
  const Instruction::CastOps opcode =
      llvm::CastInst::getCastOpcode(operand, ir::isSigned(from), type, ir::isSigned(to));
  if (ir::isFloat(from) && !ir::isFloat(to)) return folded(Insert(llvm::CastInst::Create(opcode, operand, type)));
  return CreateCast(opcode, operand, type);
}

/// Between a value and its form in memory: a bool is kept in a uint, and so may a float be.
Value* CodeBuilder::represent(Value* value, llvm::Type* type) {
  if (value->getType() == type) return value;
  if (type->isIntegerTy(1)) return CreateIsNotNull(value);
  return value->getType()->isIntegerTy(1) ? CreateZExt(value, type) : CreateBitCast(value, type);
}

Value* CodeBuilder::joinWords(Value* low, Value* high, llvm::Type* type) {
  if (type->isDoubleTy()) return operation(Op::MakeDouble, {low, high}, type);
  Value* shifted = CreateShl(CreateZExt(high, type), 32);
  return CreateOr(CreateZExt(low, type), shifted);
}

Scalars CodeBuilder::splitWords(Value* value) {
  if (value->getType()->isDoubleTy()) return extract(operation(Op::SplitDouble, {value}), 2);
  Value* low = CreateTrunc(value, getInt32Ty());
  return {low, CreateTrunc(CreateLShr(value, 32), getInt32Ty())};
}

Offset CodeBuilder::advance(Offset offset, Value* index, uint32_t stride) {
  if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index))
    return offset.at(offset.constant + static_cast<uint32_t>(known->getZExtValue()) * stride);
  if (stride == 0) return offset;
  if (!offset.variable) return {index, stride, offset.constant};
  const uint32_t scale = std::gcd(offset.scale, stride);
  Value* earlier = materialise(offset.at(0), scale);
  return {CreateAdd(earlier, materialise({index, stride, 0}, scale)), scale, offset.constant};
}

/// The offset divided by `unit`, which must divide its scale.
Value* CodeBuilder::materialise(Offset offset, uint32_t unit) {
  const uint32_t constant = offset.constant / unit;
  if (!offset.variable) return i32(constant);
  Value* scaled = offset.scale == unit ? offset.variable : CreateMul(offset.variable, i32(offset.scale / unit));
  return constant == 0 ? scaled : CreateAdd(scaled, i32(constant));
}

}  // namespace hlsl2x::dxil
