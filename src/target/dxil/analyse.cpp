// The validator works all of this out again from the code, and refuses a container that says anything else.
#include <llvm/IR/InstIterator.h>

#include "target/dxil/program.h"

namespace hlsl2x::dxil {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr unsigned kSmallUavCount = 8;

void noteTypes(const Instruction& instruction, Flags& flags) {
  bool hasDouble = false;
  bool hasInt64 = false;
  const auto note = [&](const llvm::Type* type) {
    hasDouble |= type->isDoubleTy();
    hasInt64 |= type->isIntegerTy(64);
    flags.set(Flag::LowPrecisionPresent, type->isHalfTy() || type->isIntegerTy(16));
  };
  note(instruction.getType());
  for (const Value* operand : instruction.operands()) note(operand->getType());
  flags.set(Flag::Doubles, hasDouble);
  flags.set(Flag::Int64Ops, hasInt64);
  flags.set(Flag::AtomicInt64OnGroupShared, hasInt64 && instruction.isAtomic());
  if (!hasDouble) return;
  const bool isExtension =
      instruction.getOpcode() == Instruction::FDiv || operationOf(&instruction) == Op::Fma ||
      llvm::isa<llvm::UIToFPInst, llvm::SIToFPInst, llvm::FPToUIInst, llvm::FPToSIInst>(instruction);
  flags.set(Flag::DX11_1_DoubleExtensions, isExtension);
}

bool hasVariableOffset(const Instruction& call, unsigned first) {
  for (unsigned i = 0; i < 3; ++i)
    if (!llvm::isa<llvm::Constant>(operandOf(call, first + i))) return true;
  return false;
}

/// Notes the scalars that the users of a read take from a constant or texture buffer, if the register is a constant.
void noteReadBytes(const Instruction& read, Resource& buffer) {
  const auto* number = llvm::dyn_cast<llvm::ConstantInt>(operandOf(read, 1));
  if (!number) return;
  for (const llvm::User* user : read.users())
    buffer.readBytes.push_back(number->getZExtValue() * kRegisterBytes +
                               llvm::cast<llvm::ExtractValueInst>(user)->getIndices().front() *
                                   user->getType()->getScalarSizeInBits() / 8);
}

/// Works out the flags of one of an entry point's functions.
class Analysis {
 public:
  Analysis(Program& program, Shader& shader) : program_(program), shader_(shader) {}

  Flags run(llvm::Function& function, bool isMain, bool hasMinPrecision) {
    for (const Instruction& instruction : llvm::instructions(function)) {
      const Op op = operationOf(&instruction);
      // What only moves a value to or from another library needs no feature.
      if (op != Op::None || !llvm::isa<llvm::CallInst, llvm::ExtractElementInst, llvm::InsertElementInst>(instruction))
        noteTypes(instruction, flags_);
      if (op != Op::None) noteOperation(instruction, op);
      noteGroupShared(instruction);
    }
    flags_.set(Flag::SampleCmpWithGradientOrBias, comparesWithGradientOrBias_);
    if (isMain) noteSignatures();
    if (hasMinPrecision) noteMinPrecision(function);
    const Options& options = program_.context.options;
    flags_.set(Flag::DisableOptimizations, !options.dxil.optimise);
    flags_.set(Flag::AllResourcesBound, options.dxil.allResourcesBound);
    flags_.set(Flag::NativeLowPrecisionMode, options.language.enable16BitTypes);
    return flags_;
  }

 private:
  void noteGroupShared(const Instruction& instruction) {
    for (const Value* operand : instruction.operands())
      if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(operand);
          global && isGroupShared(global) && groupShared_.insert(global).second)
        shader_.groupSharedBytes += program_.module.getDataLayout().getTypeAllocSize(global->getValueType());
  }

  void noteElement(const Instruction& call, Op op) {
    if (op == Op::LoadOutputControlPoint) return;
    Element& element = shader_.signatures[elementOf(call)];
    const unsigned column = 1U << constantOperand(call, 2);
    element.usedColumns |= column;
    if (!llvm::isa<llvm::Constant>(operandOf(call, 1))) element.indexedColumns |= column;
  }

  void noteSampling(const Instruction& call, Op op) {
    flags_.set(Flag::AdvancedTextureOps, op == Op::SampleCmpLevel || hasVariableOffset(call, 6));
    if (op == Op::SampleLevel || op == Op::SampleCmpLevelZero || op == Op::SampleCmpLevel) return;
    const auto* clamp = llvm::dyn_cast<llvm::Constant>(call.getOperand(call.getNumOperands() - 2));
    flags_.set(Flag::TiledResources, !clamp || !(llvm::isa<llvm::UndefValue>(clamp) || clamp->isZeroValue()));
    // The validator sets this flag from the last sample of a function alone.
    comparesWithGradientOrBias_ = op == Op::SampleCmpGrad || op == Op::SampleCmpBias;
  }

  void noteAccess(const Instruction& call, Op op) {
    const Resource& resource = program_.resourceOf(operandOf(call, 0));
    // In a library, the validator cannot tell which array a handle comes from, unless the handle is annotated.
    const bool isUntraced = program_.isLibrary && resource.variable->type->isArray();
    if (op == Op::TextureLoad || op == Op::BufferLoad) {
      flags_.set(Flag::TypedUAVLoadAdditionalFormats, resource.isUav() && resource.components > 1 &&
                                                          (!isUntraced || program_.shaderModel >= kShaderModel6_6));
      flags_.set(Flag::AdvancedTextureOps, op == Op::TextureLoad && hasVariableOffset(call, 5));
    } else if (call.getType()->isIntegerTy(64)) {
      flags_.set(Flag::AtomicInt64OnTypedResource, resource.isTyped());
      flags_.set(Flag::AtomicInt64OnHeapResource, resource.isHeap() || isUntraced);
    }
  }

  void noteOperation(const Instruction& call, Op op) {
    flags_.set(Flag::WaveOps, isWaveOperation(op));
    flags_.set(Flag::DerivativesInMeshAndAmpShaders,
               takesDerivatives(op) && (shader_.stage() == Stage::Mesh || shader_.stage() == Stage::Amplification));
    if (readsSignature(op) || writesSignature(op)) noteElement(call, op);
    if (isSampling(op)) noteSampling(call, op);
    switch (op) {
      case Op::TextureLoad:
      case Op::BufferLoad:
      case Op::Atomic:
      case Op::AtomicCompareExchange: return noteAccess(call, op);
      case Op::EmitStream:
      case Op::CutStream: shader_.usedStreams |= 1U << constantOperand(call, 0); break;
      case Op::FullyMapped: return flags_.set(Flag::TiledResources);
      case Op::WriteFeedback:
      case Op::WriteFeedbackBias:
      case Op::WriteFeedbackLevel:
      case Op::WriteFeedbackGrad: return flags_.set(Flag::SamplerFeedback, program_.shaderModel >= kShaderModel6_9);
      case Op::Msad: return flags_.set(Flag::DX11_1_ShaderExtensions);
      case Op::InnerCoverage: return flags_.set(Flag::InnerCoverage);
      case Op::ViewId: return flags_.set(Flag::ViewID);
      case Op::PendingHandle: return noteHandle(program_.resourceOf(&call));
      case Op::GeometryIndex:
      case Op::AllocateQuery:
      case Op::AllocateQueryWithFlags: return flags_.set(Flag::Raytracing_Tier_1_1);
      case Op::AttributeAtVertex: return flags_.set(Flag::Barycentrics);
      case Op::TextureStoreSample:
      case Op::GatherRaw: return flags_.set(Flag::AdvancedTextureOps);
      case Op::StartVertexLocation:
      case Op::StartInstanceLocation: return flags_.set(Flag::ExtendedCommandInfo);
      default: break;
    }
  }

  void noteHandle(const Resource& resource) {
    flags_.set(Flag::ResMayNotAlias, resource.isUav() && program_.shaderModel >= kShaderModel6_7 &&
                                         !program_.context.options.dxil.resourcesMayAlias);
    flags_.set(Flag::WriteableMSAATextures, resource.isUav() && resource.object().multisampled);
    flags_.set(resource.shape == ResourceShape::Sampler ? Flag::SamplerDescriptorHeapIndexing
                                                        : Flag::ResourceDescriptorHeapIndexing,
               resource.isHeap());
  }

  /// Min precision is computed in 32 bits. The validator allows its flag only with a 16-bit value in the code, so this
  /// adds one that nothing uses.
  void noteMinPrecision(llvm::Function& function) {
    if (flags_.has(Flag::LowPrecisionPresent) || program_.context.options.language.enable16BitTypes) return;
    llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    builder.Insert(new llvm::TruncInst(builder.getInt32(0), builder.getInt16Ty()));
    flags_.set(Flag::LowPrecisionPresent);
  }

  void noteSignatures() {
    const Signature& inputs = shader_.signatures[SignatureKind::Input];
    const Signature& outputs = shader_.signatures[SignatureKind::Output];
    const auto hasArrayIndex = [](const Signature& signature) {
      return signature.find(SemanticKind::RenderTargetArrayIndex) || signature.find(SemanticKind::ViewPortArrayIndex);
    };
    // Only a geometry shader's output and a pixel shader's input could always have one.
    const Stage stage = shader_.stage();
    flags_.set(Flag::ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer,
               (stage != Stage::Pixel && hasArrayIndex(inputs)) ||
                   (stage != Stage::Geometry && stage != Stage::Mesh && hasArrayIndex(outputs)));
    flags_.set(Flag::ShadingRate, inputs.find(SemanticKind::ShadingRate) || outputs.find(SemanticKind::ShadingRate));
    flags_.set(Flag::Barycentrics, inputs.find(SemanticKind::Barycentrics) != nullptr);
    flags_.set(Flag::StencilRef, outputs.find(SemanticKind::StencilRef) != nullptr);
  }

  Program& program_;
  Shader& shader_;
  Flags flags_;
  llvm::SmallPtrSet<const Value*, 8> groupShared_;
  bool comparesWithGradientOrBias_ = false;
};

void noteBoundResources(Program& program) {
  Flags& flags = program.flags;
  uint64_t uavs = 0;
  for (const Resource& resource : program.resources) {
    if (!resource.isBound()) continue;
    uavs += resource.isUav() ? resource.count : 0;
    flags.set(Flag::ROVs, resource.isOrdered());
    flags.set(Flag::EnableRawAndStructuredBuffers, resource.isRawOrStructured());
  }
  flags.set(Flag::Max64UAVs, uavs > kSmallUavCount);
  flags.set(Flag::UAVsAtEveryStage, uavs > 0 && (program.stage() == Stage::Vertex || readsPrimitives(program.stage())));
}

}  // namespace

void noteResourceUses(Program& program) {
  for (const llvm::Function& function : program.module) {
    for (const Instruction& call : llvm::instructions(function)) {
      const Op op = operationOf(&call);
      if (op == Op::PendingHandle) program.resourceOf(&call).used = true;
      if (op == Op::LoadConstants ||
          (op == Op::BufferLoad && program.resourceOf(operandOf(call, 0)).shape == ResourceShape::TBuffer))
        noteReadBytes(call, program.resourceOf(operandOf(call, 0)));
      if (op == Op::UpdateCounter) program.resourceOf(operandOf(call, 0)).hasCounter = true;
      if ((op == Op::Atomic || op == Op::AtomicCompareExchange) && call.getType()->isIntegerTy(64))
        program.resourceOf(operandOf(call, 0)).hasWideAtomics = true;
    }
  }
  for (const auto& [read, offset] : program.indexedReads)
    if (const auto* call = llvm::dyn_cast_or_null<Instruction>(read))
      program.resourceOf(operandOf(*call, 0)).readBytes.push_back(offset);
  for (Resource& resource : program.resources) llvm::sort(resource.readBytes);
}

void analyse(Program& program) {
  llvm::SmallPtrSet<const llvm::Function*, 4> withMinPrecision;
  for (const Value* value : program.minPrecisionValues)
    if (const auto* instruction = llvm::dyn_cast_or_null<Instruction>(value))
      withMinPrecision.insert(instruction->getFunction());
  noteBoundResources(program);
  for (Entry& entry : program.entries) {
    Shader& shader = entry.shader;
    for (llvm::Function* function : entry.functions()) {
      const Flags flags =
          Analysis(program, shader).run(*function, function == entry.function, withMinPrecision.contains(function));
      program.functionFlags[function] = flags;
      program.flags.bits |= flags.bits;
    }
    if (!program.isLibrary) shader.flags = program.flags;
    shader.flags.set(Flag::ForceEarlyDepthStencil, shader.stage() == Stage::Pixel && shader.entry->earlyDepthStencil);
    if (!program.isLibrary && shader.stage() != Stage::Compute) shader.viewIdState = computeViewIdState(entry);
  }
}

}  // namespace hlsl2x::dxil
