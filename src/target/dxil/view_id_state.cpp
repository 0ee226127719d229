// Which outputs each input can affect: through operands, through memory, and by deciding which code runs.
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>

#include "target/dxil/control_dependence.h"
#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

/// Something that a value depends on: a component of the inputs or of the patch constants, or the view.
constexpr unsigned kFirstPatchConstant = kSignatureRows * 4;
constexpr unsigned kView = 2 * kFirstPatchConstant;
using Causes = std::bitset<kView + 1>;

class Tracer {
 public:
  explicit Tracer(const Shader& shader) : shader_(shader) {}

  void trace(llvm::Function& function) {
    const ControlDependence control(function);
    llvm::SmallPtrSet<const BasicBlock*, 32> earlier;
    bool hasCycles = false;
    for (const BasicBlock& block : function) {
      earlier.insert(&block);
      for (const BasicBlock* successor : llvm::successors(&block)) hasCycles |= earlier.contains(successor);
    }
    // Causes only grow, and each sweep carries them round one more loop.
    do {
      changed_ = false;
      for (const BasicBlock& block : function) visit(block, control.branchesDeciding(block));
    } while (changed_ && hasCycles);
  }

  ViewIdState result() const {
    ViewIdState state;
    const Signature& outputs = shader_.signatures[SignatureKind::Output];
    const unsigned inputCount = shader_.signatures[SignatureKind::Input].componentCount();
    const unsigned thirdCount = shader_.signatures[SignatureKind::PatchOrPrimitive].componentCount();
    for (unsigned stream = 0; stream < shader_.streamCount(); ++stream)
      state.onOutputs[stream] = invert(written_[stream], outputs.componentCount(stream), 0, inputCount);
    if (shader_.stage() == Stage::Domain)
      state.ofPatchConstants = invert(written_[0], outputs.componentCount(), kFirstPatchConstant, thirdCount);
    else
      state.onPatchOrPrimitive = invert(written_[kStreams], thirdCount, 0, inputCount);
    return state;
  }

 private:
  using OutputCauses = std::array<Causes, kSignatureRows * 4>;

  static Influence invert(const OutputCauses& causes, unsigned outputs, unsigned firstInput, unsigned inputs) {
    Influence influence;
    influence.ofInputs.resize(inputs);
    for (unsigned output = 0; output < outputs; ++output) {
      influence.ofViewId[output] = causes[output][kView];
      for (unsigned input = 0; input < inputs; ++input)
        influence.ofInputs[input][output] = causes[output][firstInput + input];
    }
    return influence;
  }

  void add(const Value* value, const Causes& causes) {
    if (causes.none()) return;
    Causes& known = causes_[value];
    changed_ |= (causes & ~known).any();
    known |= causes;
  }

  void forEachComponent(const Instruction& call, llvm::function_ref<void(const Element&, unsigned)> visit) const {
    const Element& element = shader_.signatures[elementOf(call)];
    const auto* row = llvm::dyn_cast<llvm::ConstantInt>(operandOf(call, 1));
    for (unsigned i = 0; i < element.rows && element.isPlaced(); ++i)
      if (!row || row->equalsInt(i)) visit(element, (element.row + i) * 4 + element.column + constantOperand(call, 2));
  }

  void visitOperation(const Instruction& call, Causes& causes) {
    const Op op = operationOf(&call);
    if (op == Op::ViewId) causes.set(kView);
    if (!readsSignature(op) && !writesSignature(op)) return;
    const bool isThird = elementOf(call).signature == SignatureKind::PatchOrPrimitive;
    forEachComponent(call, [&](const Element& element, unsigned component) {
      if (writesSignature(op))
        written_[isThird ? kStreams : element.stream][component] |= causes;
      else if (op == Op::LoadOutputControlPoint)
        causes |= written_[0][component];
      else
        causes.set((isThird ? kFirstPatchConstant : 0) + component);
    });
  }

  void visit(const BasicBlock& block, llvm::ArrayRef<Instruction*> branches) {
    Causes control;
    for (const Instruction* branch : branches) control |= causes_.lookup(branch);
    for (const Instruction& instruction : block) {
      Causes causes = control;
      for (const Value* operand : instruction.operands())
        if (llvm::isa<Instruction>(operand)) causes |= causes_.lookup(operand);
      if (const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction))
        for (const BasicBlock* from : phi->blocks()) causes |= causes_.lookup(from->getTerminator());
      if (const Value* memory = accessedMemory(instruction)) {
        if (instruction.mayWriteToMemory()) add(memory, causes);
        causes |= causes_.lookup(memory);
      }
      visitOperation(instruction, causes);
      add(&instruction, causes);
    }
  }

  const Shader& shader_;
  llvm::DenseMap<const Value*, Causes> causes_;
  /// For each stream, and then for the patch constants or primitives.
  std::vector<OutputCauses> written_ = std::vector<OutputCauses>(kStreams + 1);
  bool changed_ = false;
};

}  // namespace

ViewIdState computeViewIdState(const Entry& entry) {
  Tracer tracer(entry.shader);
  for (llvm::Function* function : entry.functions()) tracer.trace(*function);
  return tracer.result();
}

}  // namespace hlsl2x::dxil
