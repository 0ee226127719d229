// The validator's rules that depend on the optimised code, or on sizes that only this target knows.
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

#include "target/dxil/messages.h"
#include "target/dxil/program.h"
#include "target/dxil/stage_sets.h"

namespace hlsl2x::dxil {
namespace {

using llvm::BasicBlock;
using llvm::Instruction;
using llvm::Value;

constexpr uint64_t kKiB = 1024;
constexpr uint32_t kLastFeedbackKind = 1;

uint64_t scalarsOf(const Signature& signature) {
  uint64_t count = 0;
  for (const Element& element : signature.elements) count += element.rows * element.columns;
  return count;
}

bool hasRoomForFlatScalar(const Signature& signature) {
  std::array<bool, kSignatureRows> isClosed{};
  for (const Element& element : signature.elements)
    if (element.isPlaced() && (element.interpolation != InterpolationMode::Constant || element.rows > 1 ||
                               element.column + element.columns == 4))
      std::fill_n(isClosed.begin() + element.row, element.rows, true);
  return llvm::is_contained(isClosed, false);
}

bool isBelow(const Value* index, uint64_t end) {
  const auto* known = llvm::dyn_cast<llvm::ConstantInt>(index);
  return !known || known->getZExtValue() < end;
}

class Checker {
 public:
  Checker(Program& program, Entry& entry)
      : program_(program), entry_(entry), shader_(entry_.shader), diagnostics_(program.context.diagnostics) {}

  void run() {
    for (const Resource& resource : program_.resources)
      if (resource.used && &entry_ == &program_.entries.front()) checkResource(resource);
    checkSizes();
    checkOutputsAreWritten();
    for (llvm::Function* function : entry_.functions()) {
      checkLoopsEnd(*function);
      for (const Instruction& instruction : llvm::instructions(*function)) checkOperation(instruction);
    }
    if (shader_.stage() == Stage::Mesh) checkMeshOutputs();
    if (shader_.stage() == Stage::Amplification) checkDispatch();
  }

 private:
  SourceRange entryRange() const { return shader_.entry->function->range; }
  SourceRange rangeOf(const Value* value) const {
    const SourceRange range = program_.sources.lookup(value);
    return range.begin ? range : entryRange();
  }

  /// Inlining repeats an operation, so only the first fault in the code is reported.
  template <typename... Arguments>
  [[noreturn]] void refuse(const Value* where, const DiagnosticKind& kind, const Arguments&... arguments) {
    diagnostics_.fatal(rangeOf(where), kind, arguments...);
  }

  void limit(SourceRange where, const llvm::Twine& what, uint64_t value, uint64_t most) {
    if (value > most) diagnostics_.report(where, diag::Limit, what.str(), value, most);
  }

  void checkResource(const Resource& resource) {
    const ir::Variable& variable = *resource.variable;
    const SourceRange where = variable.range.begin ? variable.range : entryRange();
    const auto fault = [&](const char* text) { diagnostics_.report(where, diag::BadResource, variable.name, text); };
    if (resource.isOrdered() && !isOneOf(program_.stage(), Stage::Pixel, Stage::Library))
      fault("is rasterizer-ordered, so only a pixel shader may use it");
    if (resource.hasCounter && resource.isCoherent()) fault("has a counter, so it cannot be globallycoherent");
    if (resource.components > 4) fault("has more than four components");
    if (resource.isFeedback() && resource.object().parameter > kLastFeedbackKind)
      fault("must be of SAMPLER_FEEDBACK_MIN_MIP or SAMPLER_FEEDBACK_MIP_REGION_USED");
    if (resource.isUav() && resource.object().multisampled && !program_.mayUse(kShaderModel6_7))
      diagnostics_.report(where, diag::NeedsModel, "a writable multisampled texture", 7);
  }

  void checkSizes() {
    const ir::EntryPoint& entry = *shader_.entry;
    if (!hasOwnProfile(entry.stage)) return;
    const Signature& outputs = shader_.signatures[SignatureKind::Output];
    const Signature& primitives = shader_.signatures[SignatureKind::PatchOrPrimitive];
    const uint64_t groupShared = !shader_.hasThreadGroup() ? 0 : entry.stage == Stage::Mesh ? 28 * kKiB : 32 * kKiB;
    limit(entryRange(), "the size of the groupshared memory", shader_.groupSharedBytes, groupShared);
    limit(entryRange(), "the size of the payload", shader_.payloadBytes, 16 * kKiB);
    if (entry.stage == Stage::Geometry)
      limit(entryRange(), "maxvertexcount times the components of a vertex", entry.maxVertices * scalarsOf(outputs),
            1024);
    if (entry.stage != Stage::Mesh) return;
    limit(entryRange(), "the number of vertex and primitive registers", outputs.rowCount() + primitives.rowCount(), 32);
    const uint64_t bytes = 4 * (scalarsOf(outputs) * llvm::alignTo(entry.maxVertices, 32) +
                                scalarsOf(primitives) * llvm::alignTo(entry.maxPrimitives, 32));
    limit(entryRange(), "the size of the mesh's outputs", bytes, 32 * kKiB);
    limit(entryRange(), "the size of the mesh's outputs and payload", bytes + shader_.payloadBytes, 47 * kKiB);
  }

  void checkOutputsAreWritten() {
    const SignatureKind kind = shader_.stage() == Stage::Hull ? SignatureKind::PatchOrPrimitive : SignatureKind::Output;
    for (const Element& element : shader_.signatures[kind].elements)
      if (element.kind != SemanticKind::Arbitrary && element.kind != SemanticKind::Target &&
          element.usedColumns != element.allColumns())
        diagnostics_.report(element.variable->range, diag::OutputNotWritten, element.name);
  }

  void checkLoopsEnd(llvm::Function& function) {
    llvm::df_iterator_default_set<BasicBlock*> ends;
    for (BasicBlock& block : function)
      if (llvm::succ_empty(&block)) std::ignore = llvm::range_size(llvm::inverse_depth_first_ext(&block, ends));
    for (BasicBlock& block : llvm::reverse(function))
      if (!ends.contains(&block)) refuse(block.getTerminator(), diag::EndlessLoop);
  }

  void checkOffsets(const Instruction& call, unsigned first) {
    for (unsigned i = first; i < first + 3; ++i) {
      if (llvm::isa<llvm::UndefValue>(operandOf(call, i))) continue;
      const auto* offset = llvm::dyn_cast<llvm::ConstantInt>(operandOf(call, i));
      if ((!offset || offset->getSExtValue() < -8 || offset->getSExtValue() > 7) && !program_.mayUse(kShaderModel6_7))
        refuse(&call, diag::NotConstant, "before shader model 6.7, a texel offset", -8, 7);
    }
  }

  void checkElement(const Instruction& call, Op op) {
    const Element& element = shader_.signatures[elementOf(call)];
    const bool hasVertex = op == Op::LoadInput && isArrayed(*element.variable);
    if (!isBelow(operandOf(call, 1), element.rows) ||
        (hasVertex && !isBelow(operandOf(call, 3), element.variable->type->length)))
      refuse(&call, diag::IndexOutOfRange, element.name);
  }

  void checkModel(const Instruction& call, Op op) {
    const unsigned model = takesDerivatives(op) && shader_.hasThreadGroup()
                               ? std::max(firstShaderModel(op), kShaderModel6_6)
                               : firstShaderModel(op);
    if (!program_.mayUse(model)) refuse(&call, diag::NeedsModel, "this operation", model % 10);
    // Only from 6.6 are the quads of a group with several rows two threads wide and two high, as on the other targets.
    const bool readsQuad = op == Op::QuadReadAcross || op == Op::QuadReadLaneAt;
    if (readsQuad && shader_.hasThreadGroup() && shader_.entry->threadGroupSize[1] > 1)
      program_.mayUse(kShaderModel6_6);
  }

  void checkOperation(const Instruction& call) {
    const Op op = operationOf(&call);
    if (op == Op::None) return;
    checkModel(call, op);
    if (shader_.stage() == Stage::Library && (stagesOf(call) & setOf(Stage::Library)) == 0)
      refuse(&call, diag::NotInExport, shader_.entry->name);
    if (readsSignature(op) || writesSignature(op)) checkElement(call, op);
    if (isSampling(op) || op == Op::TextureLoad) checkOffsets(call, op == Op::TextureLoad ? 5 : 6);
    switch (op) {
      case Op::PendingHandle:
        if (const Resource& resource = program_.resourceOf(&call);
            !isBelow(operandOf(call, 1), resource.count) && !resource.isHeap())
          refuse(&call, diag::IndexOutOfRange, resource.variable->name);
        break;
      case Op::GetDimensions:
        if (const Resource& resource = program_.resourceOf(operandOf(call, 0)); resource.isFeedback())
          refuse(&call, diag::BadResource, resource.variable->name,
                 "is a feedback texture, so it has no GetDimensions");
        break;
      case Op::ViewId:
        if (shader_.stage() == Stage::Pixel && !hasRoomForFlatScalar(shader_.signatures[SignatureKind::Input]))
          refuse(&call, diag::SignatureFull, "SV_ViewID", "it needs a free component in the input signature");
        break;
      case Op::Coverage:
      case Op::InnerCoverage:
        if (std::exchange(coverage_, op).value_or(op) != op)
          refuse(&call, diag::Unsupported, "reading both SV_Coverage and SV_InnerCoverage");
        break;
      case Op::UpdateCounter: {
        const Resource& resource = program_.resourceOf(operandOf(call, 0));
        const Value* step = operandOf(call, 1);
        if (counterSteps_.try_emplace(&resource, step).first->second != step && !program_.isLibrary &&
            !program_.mayUse(kShaderModel6_6))
          refuse(&call, diag::CounterBothWays, resource.variable->name);
        break;
      }
      default: break;
    }
  }

  /// The one call of an operation, or null.
  const Instruction* onlyCall(Op op, const char* name, const char* when) {
    const Instruction* found = nullptr;
    for (const Instruction& instruction : llvm::instructions(*entry_.function))
      if (operationOf(&instruction) == op && std::exchange(found, &instruction))
        refuse(found, diag::CalledOnce, name, when);
    return found;
  }

  void checkMeshOutputs() {
    const char* name = "SetMeshOutputCounts";
    const char* when = "before any output is written";
    const Instruction* counts = onlyCall(Op::SetMeshOutputCounts, name, when);
    const llvm::DominatorTree dominators(*entry_.function);
    for (const Instruction& instruction : llvm::instructions(*entry_.function)) {
      const Op op = operationOf(&instruction);
      if ((writesSignature(op) || op == Op::EmitIndices) && (!counts || !dominators.dominates(counts, &instruction)))
        refuse(&instruction, diag::CalledOnce, name, when);
    }
  }

  void checkDispatch() {
    const char* name = "DispatchMesh";
    const char* when = "on every path through the shader";
    const Instruction* dispatch = onlyCall(Op::DispatchMesh, name, when);
    if (!dispatch ||
        !llvm::PostDominatorTree(*entry_.function).dominates(dispatch->getParent(), &entry_.function->front()))
      refuse(dispatch, diag::CalledOnce, name, when);
  }

  Program& program_;
  Entry& entry_;
  const Shader& shader_;
  Diagnostics& diagnostics_;
  llvm::DenseMap<const Resource*, const Value*> counterSteps_;
  std::optional<Op> coverage_;
};

}  // namespace

void check(Program& program) {
  for (Entry& entry : program.entries) Checker(program, entry).run();
}

}  // namespace hlsl2x::dxil
