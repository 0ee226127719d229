#include "target/spirv/function_writer.h"

#include "target/spirv/entry_points.h"
#include "target/spirv/messages.h"
#include "target/vulkan/implied_capabilities.h"

namespace hlsl2x::spirv {
namespace {

constexpr size_t kMostParameters = 255;
constexpr unsigned kDeepestNesting = 1023;

bool mayContract(uint32_t opcode) {
  switch (opcode) {
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
    case SpvOpDot:
    case SpvOpExtInst: return true;
    default: return false;
  }
}

uint32_t functionControl(const ir::Function& function) {
  const auto isNoInline = [](const ir::Attribute& attribute) { return attribute.name == "noinline"; };
  return llvm::any_of(function.annotations->attributes, isNoInline) ? SpvFunctionControlDontInlineMask
                                                                    : SpvFunctionControlMaskNone;
}

}  // namespace

FunctionWriter::FunctionWriter(ModuleState& module, const ir::Function& function)
    : state(module),
      assembler(module.assembler),
      features(module.assembler.features),
      types(module.types),
      globals(module.globals),
      options(module.context.options),
      written(module.functions[function.id]),
      function_(function) {}

void FunctionWriter::write() {
  features.where = function_.range;
  if (function_.parameters.size() > kMostParameters)
    state.context.diagnostics.fatal(function_.range, PastLimit, kMostParameters, "parameters");

  Section& out = assembler.functions;
  const Id entryBlock = block_ = assembler.newId();
  if (state.debug) cursor_.scope = state.debug->beginFunction(code_, function_, written.id, written.wraps);
  writeParameters(out);
  interlocked_ = written.wraps && needsInterlock(state.context.module, *written.wraps);
  if (interlocked_) effect(SpvOpBeginInvocationInterlockEXT);
  writeBlock(function_.body);
  if (state.debug && function_.declared && !written.wraps) features.where = function_.declared->braces.end;
  if (block_ != 0) writeReturn(function_.result->isVoid() ? 0 : op(SpvOpUndef, function_.result));

  assembler.add(out, SpvOpLabel, {entryBlock});
  llvm::append_range(out, variables_);
  llvm::append_range(out, code_);
  assembler.add(out, SpvOpFunctionEnd);
}

void FunctionWriter::writeParameters(Section& header) {
  WordList signature{types.of(function_.result)};
  for (const ir::Variable* parameter : function_.parameters) {
    const Id type = types.of(parameter->type);
    const bool byValue = parameter->direction == ir::Direction::In;
    signature.push_back(byValue ? type : assembler.pointerType(SpvStorageClassFunction, type));
  }
  const Id type = assembler.type(SpvOpTypeFunction, signature);
  assembler.add(header, SpvOpFunction, {signature.front(), written.id, functionControl(function_), type});
  const auto hasItsName = [&](const ir::EntryPoint* entry) { return entry->name == function_.name; };
  if (!written.wraps)
    assembler.name(written.id,
                   (llvm::any_of(state.context.module.entryPoints, hasItsName) ? "src." : "") + function_.name);
  types.declareFeatures(*function_.annotations);
  if (function_.annotations->semantic.empty()) types.applyInlineSpirv(*function_.annotations, written.id);

  for (const auto& [parameter, parameterType] : llvm::zip(function_.parameters, llvm::drop_begin(signature))) {
    const Id id = assembler.newId();
    assembler.add(header, SpvOpFunctionParameter, {parameterType, id});
    assembler.name(id, parameter->name);
    types.declareAliasing(
        parameter->type, ir::kNoAnnotations, id,
        parameter->direction == ir::Direction::In ? SpvDecorationAliased : SpvDecorationAliasedPointer);
    if (parameter->direction == ir::Direction::In)
      define(*parameter, id);
    else
      setLocal(*parameter, {id, true});
  }
}

void FunctionWriter::define(const ir::Variable& variable, Id initial) {
  const VariableUse& use = state.uses[variable.id];
  // An entry point's parameter has given its inline SPIR-V to the Input variable.
  const ir::InlineSpirv* attributes = variable.storage == ir::Storage::Local ? variable.annotations->spirv : nullptr;
  const bool isValue = initial != 0 && !use.written && (!use.addressed || assembler.isConstant(initial));
  if (isValue && !attributes && !variable.minPrecision) {
    setLocal(variable, {initial, false});
    if (options.debugInfo && variable.storage == ir::Storage::Local && !assembler.isConstant(initial))
      assembler.name(initial, variable.name);
    return;
  }

  const uint32_t storage =
      attributes ? attributes->storageClass.value_or(SpvStorageClassFunction) : uint32_t{SpvStorageClassFunction};
  const Id id = newLocal(variable.type, storage);
  types.declareAliasing(variable.type, attributes ? *variable.annotations : ir::kNoAnnotations, id);
  assembler.name(id, variable.name);
  if (variable.minPrecision) assembler.decorate(id, SpvDecorationRelaxedPrecision);
  if (attributes) types.applyInlineSpirv(*variable.annotations, id);
  if (initial != 0) effect(SpvOpStore, {id, initial});
  setLocal(variable, {id, true, storage});
}

void FunctionWriter::setLocal(const ir::Variable& variable, const ModuleState::Local& local) {
  state.locals[variable.id] = local;
  if (state.debug) state.debug->describeLocal(code_, cursor_, function_, variable, local.id, local.inMemory);
}

Id FunctionWriter::newLocal(const ir::Type* type, uint32_t storage) {
  if (storage != SpvStorageClassFunction) return placeOf(globals.addVariable(storage, type), type).base;
  const Id pointer = assembler.pointerType(storage, types.of(type));
  const Id id = assembler.newId();
  assembler.add(variables_, SpvOpVariable, {pointer, id, storage});
  return id;
}

void FunctionWriter::prepare(uint32_t opcode) {
  if (const SpvCapability needed = capabilityOfInstruction(opcode); needed != SpvCapabilityShader)
    features.require(needed);
  // No other instruction may stand before it in its block.
  if (state.debug && opcode != SpvOpPhi) state.debug->locate(code_, cursor_, features.where);
}

Id FunctionWriter::op(uint32_t opcode, Id type, Words operands) {
  prepare(opcode);
  const Id id = assembler.newId();
  assembler.add(code_, opcode, {type, id}, operands);
  if (precise_ && mayContract(opcode)) assembler.decorate(id, SpvDecorationNoContraction);
  if (relaxed_ && mayContract(opcode)) assembler.decorate(id, SpvDecorationRelaxedPrecision);
  return id;
}

Id FunctionWriter::glsl(GLSLstd450 instruction, const ir::Type* type, Words operands) {
  if (state.glslInstructions == 0) state.glslInstructions = assembler.instructionSet("GLSL.std.450");
  WordList words{state.glslInstructions, instruction};
  llvm::append_range(words, operands);
  return op(SpvOpExtInst, type, words);
}

void FunctionWriter::effect(uint32_t opcode, Words operands) {
  prepare(opcode);
  assembler.add(code_, opcode, operands);
}

void FunctionWriter::refuse(llvm::StringRef what) {
  state.context.diagnostics.fatal(features.where, NoEquivalent, what);
}

void FunctionWriter::startBlock(Id label) {
  assembler.add(code_, SpvOpLabel, {label});
  block_ = label;
  cursor_.startBlock();
}

void FunctionWriter::jump(Id target) {
  if (block_ != 0) assembler.add(code_, SpvOpBranch, {target});
  block_ = 0;
}

void FunctionWriter::endBlock(SpvOp opcode, Words operands) {
  effect(opcode, operands);
  block_ = 0;
}

void FunctionWriter::fork(Id condition, Id then, Id otherwise, Id merge, ir::ControlHint hint) {
  const SpvSelectionControlMask control = hint == ir::ControlHint::Flatten  ? SpvSelectionControlFlattenMask
                                          : hint == ir::ControlHint::Branch ? SpvSelectionControlDontFlattenMask
                                                                            : SpvSelectionControlMaskNone;
  effect(SpvOpSelectionMerge, {merge, control});
  endBlock(SpvOpBranchConditional, {condition, then, otherwise});
}

llvm::SaveAndRestore<unsigned> FunctionWriter::nest() {
  if (depth_ + 1 >= kDeepestNesting)
    state.context.diagnostics.fatal(features.where, PastLimit, kDeepestNesting, "levels of control flow");
  return {depth_, depth_ + 1};
}

void FunctionWriter::writeWhen(Id condition, llvm::function_ref<void()> writeBody) {
  const auto nested = nest();
  const Id then = assembler.newId();
  const Id merge = assembler.newId();
  fork(condition, then, merge, merge);
  startBlock(then);
  writeBody();
  jump(merge);
  startBlock(merge);
}

Id FunctionWriter::deviceScope() {
  return types.u32(options.vulkan.vulkanMemoryModel ? SpvScopeQueueFamily : SpvScopeDevice);
}

}  // namespace hlsl2x::spirv
