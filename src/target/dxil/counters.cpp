// The statistics that D3D12_SHADER_DESC reports.
#include <utility>

#include <llvm/IR/InstIterator.h>

#include "target/dxil/metadata_builder.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Instruction;

struct Counters {
  uint32_t all = 0, branches = 0, floats = 0, ints = 0, uints = 0;
  uint32_t samples = 0, biased = 0, compared = 0, gradients = 0, loads = 0, stores = 0, atomics = 0;
  uint32_t barriers = 0, cuts = 0, emits = 0, arrayBytes = 0, arrayAccesses = 0;
};

bool isUnsigned(const Instruction& instruction, Op op) {
  const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
  return op == Op::UMax || op == Op::UMin || op == Op::UMad || (comparison && comparison->isUnsigned()) ||
         instruction.isBitwiseLogicOp() || instruction.isShift() || instruction.getOpcode() == Instruction::UDiv ||
         instruction.getOpcode() == Instruction::URem;
}

/// Which counter, besides `all`, an instruction adds to; null for none.
uint32_t Counters::* kindOf(const Instruction& instruction) {
  const Op op = operationOf(&instruction);
  switch (op) {
    case Op::Sample:
    case Op::SampleLevel:
    case Op::Gather:
    case Op::GatherRaw: return &Counters::samples;
    case Op::SampleBias: return &Counters::biased;
    case Op::SampleGrad: return &Counters::gradients;
    case Op::GatherCmp: return &Counters::compared;
    case Op::TextureLoad:
    case Op::BufferLoad:
    case Op::RawBufferLoad: return &Counters::loads;
    case Op::TextureStore:
    case Op::TextureStoreSample:
    case Op::BufferStore:
    case Op::RawBufferStore: return &Counters::stores;
    case Op::Atomic:
    case Op::AtomicCompareExchange:
    case Op::UpdateCounter: return &Counters::atomics;
    case Op::Barrier: return &Counters::barriers;
    case Op::CutStream: return &Counters::cuts;
    case Op::EmitStream: return &Counters::emits;
    default: break;
  }
  if (isSampling(op)) return &Counters::compared;
  if (instruction.isAtomic()) return &Counters::atomics;
  if (addressOperand(instruction)) return &Counters::arrayAccesses;
  if (instruction.isTerminator()) return instruction.getNumSuccessors() > 1 ? &Counters::branches : nullptr;
  if (roleOf(op) != Role::Arithmetic && !llvm::isa<llvm::BinaryOperator, llvm::CmpInst>(instruction)) return nullptr;
  if (instruction.getOperand(1)->getType()->isFloatingPointTy()) return &Counters::floats;
  return isUnsigned(instruction, op) ? &Counters::uints : &Counters::ints;
}

}  // namespace

void addCounters(const Program& program, llvm::Module& module) {
  Counters counters;
  const llvm::DataLayout& layout = module.getDataLayout();
  for (const llvm::GlobalVariable& global : program.module.globals())
    if (!global.isDeclaration()) counters.arrayBytes += layout.getTypeAllocSize(global.getValueType());
  for (const llvm::Function* function : program.entries.front().functions()) {
    for (const Instruction& instruction : llvm::instructions(*function)) {
      ++counters.all;
      if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        counters.arrayBytes += layout.getTypeAllocSize(local->getAllocatedType());
      if (uint32_t Counters::* kind = kindOf(instruction)) ++(counters.*kind);
    }
  }
  // Reflection gives only the sum of the three kinds of array.
  const std::pair<const char*, uint32_t> named[] = {{"array_local_bytes", counters.arrayBytes},
                                                    {"array_local_ldst", counters.arrayAccesses},
                                                    {"atomic", counters.atomics},
                                                    {"barrier", counters.barriers},
                                                    {"branches", counters.branches},
                                                    {"floats", counters.floats},
                                                    {"gs_cut", counters.cuts},
                                                    {"gs_emit", counters.emits},
                                                    {"insts", counters.all},
                                                    {"ints", counters.ints},
                                                    {"tex_bias", counters.biased},
                                                    {"tex_cmp", counters.compared},
                                                    {"tex_grad", counters.gradients},
                                                    {"tex_load", counters.loads},
                                                    {"tex_norm", counters.samples},
                                                    {"tex_store", counters.stores},
                                                    {"uints", counters.uints}};
  MetadataBuilder build(module);
  MetadataBuilder::List list;
  for (const auto& [name, count] : named)
    if (count != 0) list.append({build.text(name), build.i32(count)});
  build.add("dx.counters", build.node(list));
}

}  // namespace hlsl2x::dxil
