// The intrinsics that belong to one stage, or to Vulkan alone.
#include "target/spirv/intrinsics.h"

#include <spirv/unified1/NonSemanticDebugPrintf.h>

#include "ir/queries.h"
#include "lower/expressions/expand_intrinsics.h"
#include "target/vulkan/mesh_counts.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Type;

Id derivative(FunctionWriter& w, const Expr& use, SpvOp opcode) {
  const Id operand = w.value(use.operand(0));
  if (!useDerivatives(w)) w.refuse("derivatives in this stage");
  // The instructions take only 32 bits.
  const Type* wide = ir::withScalar(use.type, ScalarKind::Float);
  return w.convert(w.op(opcode, wide, {w.convert(operand, use.type, ScalarKind::Float)}), wide, use.type->scalar);
}

/// Direct3D takes the low four bits of each component, in sixteenths of a pixel.
Id snappedOffset(FunctionWriter& w, const Expr* offset) {
  const Type* float2 = ir::vectorType(ScalarKind::Float, 2);
  const Id sixteenths = w.op(SpvOpBitFieldSExtract, offset->type, {w.value(offset), w.types.u32(0), w.types.u32(4)});
  return w.op(SpvOpFMul, float2, {w.op(SpvOpConvertSToF, float2, {sixteenths}), w.types.number(float2, 1.0 / 16)});
}

Id interpolate(FunctionWriter& w, const Expr& use, GLSLstd450 instruction) {
  const Place input = w.place(use.operand(0));
  if (use.type->scalar != ScalarKind::Float && use.type->scalar != ScalarKind::Half) return w.load(input);
  if (input.storage != SpvStorageClassInput) w.refuse("interpolating something that is not an input");
  if (use.type->scalar == ScalarKind::Half) w.refuse("interpolating a 16-bit input");
  w.features.require(SpvCapabilityInterpolationFunction);
  WordList operands{w.pointerTo(input)};
  if (use.is(Intrinsic::EvaluateAtSample)) operands.push_back(w.value(use.operand(1)));
  if (use.is(Intrinsic::EvaluateSnapped)) operands.push_back(snappedOffset(w, use.operand(1)));
  return w.load({.base = w.glsl(instruction, input.type, operands), .type = input.type, .swizzle = input.swizzle});
}

Id streamOperation(FunctionWriter& w, const Expr& use, SpvOp plain, SpvOp onStream) {
  const uint64_t stream = use.operand(0)->value.bits;
  // The plain forms are only for a shader with one stream.
  const auto usesOtherStream = [](const ir::EntryPoint* entry) {
    return llvm::any_of(entry->interface,
                        [](const ir::Variable* each) { return each->varying && each->varying->stream != 0; });
  };
  if (stream == 0 && llvm::none_of(w.state.context.module.entryPoints, usesOtherStream))
    w.effect(plain);
  else
    w.effect(onStream, {w.types.u32(stream)});
  return 0;
}

Id setMeshOutputCounts(FunctionWriter& w, const Expr& use) {
  checkMeshOutputCounts(w.state.context, use);
  w.effect(SpvOpSetMeshOutputsEXT, w.operandValues(use));
  return 0;
}

Id dispatchMesh(FunctionWriter& w, const Expr& use) {
  WordList operands{w.value(use.operand(0)), w.value(use.operand(1)), w.value(use.operand(2))};
  if (const Expr* payload = use.given(3U)) operands.push_back(w.place(payload).base);
  w.endBlock(SpvOpEmitMeshTasksEXT, operands);
  return 0;
}

Id bufferLength(FunctionWriter& w, const Expr* buffer) {
  return w.op(SpvOpArrayLength, ir::uintType(), {w.pointerTo(w.place(buffer)), 0});
}

Id print(FunctionWriter& w, const Expr& use) {
  if (!use.operand(0)->is(ir::ExprKind::String)) w.refuse("a format that is no literal");
  WordList operands{w.assembler.instructionSet("NonSemantic.DebugPrintf"), NonSemanticDebugPrintfDebugPrintf,
                    w.assembler.string(*use.operand(0)->text)};
  operands.append(w.operandValues(use, 1));
  w.op(SpvOpExtInst, ir::voidType(), operands);
  return 0;
}

WordList literalOperand(FunctionWriter& w, const Expr* operand) {
  WordList words;
  if (operand->is(ir::ExprKind::String))
    appendText(words, *operand->text);
  else
    for (const ir::Scalar leaf : w.types.evaluate(operand)) words.append(literalWords(operand->type->scalar, leaf));
  return words;
}

Id addExecutionMode(FunctionWriter& w, const Expr& use) {
  const bool takesIds = use.is(Intrinsic::ExecutionModeId);
  WordList operands = literalOperand(w, use.operand(0));
  w.features.noteInline("execution mode", operands.front());
  for (const Expr* operand : use.operands.drop_front()) {
    const bool specialised =
        operand->is(ir::ExprKind::Variable) && operand->variable->storage == ir::Storage::SpecConstant;
    if (!takesIds)
      operands.append(literalOperand(w, operand));
    else
      operands.push_back(specialised ? w.value(operand) : w.types.constant(operand->type, w.types.evaluate(operand)));
  }
  w.written.modes.push_back({takesIds ? SpvOpExecutionModeId : SpvOpExecutionMode, operands});
  return 0;
}

Id pointerCast(FunctionWriter& w, const Expr& use) {
  const Id operand = w.value(use.operand(0));
  return use.type->isObject() == use.operand(0)->type->isObject() ? operand : w.op(SpvOpBitcast, use.type, {operand});
}

std::optional<Id> writeOther(FunctionWriter& w, const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::Ddx: return derivative(w, use, SpvOpDPdx);
    case Intrinsic::DdxCoarse: return derivative(w, use, SpvOpDPdxCoarse);
    case Intrinsic::DdxFine: return derivative(w, use, SpvOpDPdxFine);
    case Intrinsic::Ddy: return derivative(w, use, SpvOpDPdy);
    case Intrinsic::DdyCoarse: return derivative(w, use, SpvOpDPdyCoarse);
    case Intrinsic::DdyFine: return derivative(w, use, SpvOpDPdyFine);
    case Intrinsic::Fwidth: return derivative(w, use, SpvOpFwidth);
    case Intrinsic::EvaluateAtSample: return interpolate(w, use, GLSLstd450InterpolateAtSample);
    case Intrinsic::EvaluateAtCentroid: return interpolate(w, use, GLSLstd450InterpolateAtCentroid);
    case Intrinsic::EvaluateSnapped: return interpolate(w, use, GLSLstd450InterpolateAtOffset);
    case Intrinsic::IsHelperLane: return isHelperLane(w);

    case Intrinsic::EmitVertex: return streamOperation(w, use, SpvOpEmitVertex, SpvOpEmitStreamVertex);
    case Intrinsic::EndPrimitive: return streamOperation(w, use, SpvOpEndPrimitive, SpvOpEndStreamPrimitive);
    case Intrinsic::SetMeshOutputCounts: return setMeshOutputCounts(w, use);
    case Intrinsic::DispatchMesh: return dispatchMesh(w, use);

    case Intrinsic::BufferLength: return bufferLength(w, use.operand(0));
    case Intrinsic::NonUniformIndex: return w.value(use.operand(0));
    case Intrinsic::Printf: return print(w, use);
    case Intrinsic::ReadClock: return w.op(SpvOpReadClockKHR, use.type, w.operandValues(use));
    case Intrinsic::PointerCast: return pointerCast(w, use);
    case Intrinsic::ExecutionMode:
    case Intrinsic::ExecutionModeId: return addExecutionMode(w, use);
    default: return std::nullopt;
  }
}

}  // namespace

std::string missingBody(const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::CountBits:
    case Intrinsic::FirstBitHigh:
    case Intrinsic::FirstBitLow:
    case Intrinsic::ReverseBits:
      if (ir::bitWidth(use.operand(0)->type->scalar) == 32) return {};
      [[fallthrough]];
    case Intrinsic::Fmod:
    case Intrinsic::SamplePosition:
    case Intrinsic::IsNormal:
    case Intrinsic::AddUint64:
    case Intrinsic::Msad4:
    case Intrinsic::Dot4AddU8:
    case Intrinsic::Dot4AddI8:
    case Intrinsic::Dot2Add:
    case Intrinsic::Unpack8:
    case Intrinsic::Pack8:
    case Intrinsic::PackClampS8:
    case Intrinsic::PackClampU8:
    case Intrinsic::WaveMatch:
    case Intrinsic::WaveMultiPrefixBitAnd:
    case Intrinsic::WaveMultiPrefixBitOr:
    case Intrinsic::WaveMultiPrefixBitXor:
    case Intrinsic::WaveMultiPrefixSum:
    case Intrinsic::WaveMultiPrefixProduct:
    case Intrinsic::WaveMultiPrefixCountBits: return lower::standardBody(use);
    default: return {};
  }
}

Id writeIntrinsic(FunctionWriter& w, const Expr& use) {
  for (const auto family :
       {writeMath, writeTextureOperation, writeOther, writeSynchronisation, writeWaveOperation, writeRayOperation})
    if (const std::optional<Id> result = family(w, use)) return *result;
  w.refuse(ir::infoOf(use.intrinsic).name);
}

Id writeInlineInstruction(FunctionWriter& w, const Expr& call) {
  const ir::Annotations& annotations = *call.function->annotations;
  w.types.declareFeatures(annotations);
  uint32_t opcode = *annotations.spirv->opcode;
  WordList operands;
  if (!annotations.spirv->instructionSet.empty()) {
    operands = {w.assembler.instructionSet(annotations.spirv->instructionSet), opcode};
    opcode = SpvOpExtInst;
  }
  // What is loaded or stored has the type that the pointer, which comes first, gives it.
  const auto inInstruction = [&](const ir::Type* type) {
    return type->isStruct() && !call.operands.empty() ? w.types.behind(call.operand(0)->type, type) : w.types.of(type);
  };
  const auto retyped = [&](Id value, Id from, Id to) {
    return from == to ? value : w.op(SpvOpCopyLogical, to, {value});
  };
  for (unsigned i = 0; i < call.operands.size(); ++i) {
    const Expr* argument = call.operand(i);
    const ir::InlineSpirv* attributes = call.function->parameters[i]->annotations->spirv;
    if (isInlineReference(call, i))
      operands.push_back(w.pointerTo(w.place(argument)));
    else if (attributes && attributes->literal)
      operands.append(literalOperand(w, argument));
    else if (argument->is(ir::ExprKind::String))
      operands.push_back(w.assembler.string(*argument->text));
    else if (const auto known = argument->type->isNumeric() ? ir::evaluate(argument) : std::nullopt)
      operands.push_back(w.types.constant(argument->type, *known));  // A scope or a member's index must be a constant.
    else
      operands.push_back(retyped(w.value(argument), w.types.of(argument->type), inInstruction(argument->type)));
  }

  // This one takes a type, for which a function can only be given a value.
  constexpr uint32_t kOpCooperativeMatrixLength = 4460;
  if (opcode == kOpCooperativeMatrixLength && call.operands.size() == 1) operands = {w.types.of(call.operand(0)->type)};
  switch (opcode) {
    case SpvOpKill:
    case SpvOpUnreachable:
    case SpvOpTerminateInvocation:
    case SpvOpIgnoreIntersectionKHR:
    case SpvOpTerminateRayKHR:
    case SpvOpEmitMeshTasksEXT: w.endBlock(static_cast<SpvOp>(opcode), operands); return 0;
    default: break;
  }
  if (call.type->isVoid() && opcode != SpvOpExtInst) {
    w.effect(opcode, operands);
    return 0;
  }
  const Id type = inInstruction(call.type);
  const Id result = w.op(opcode, type, operands);
  w.types.applyInlineSpirv(annotations, result);
  return retyped(result, type, w.types.of(call.type));
}

Id isHelperLane(FunctionWriter& w) {
  if (!w.globals.hasStage(ir::traits::Pixel)) return w.types.zero(ir::boolType());
  // Before SPIR-V 1.6, the built-in does not see that a lane has been demoted.
  if (w.features.version >= 16 || !w.features.demotes())
    return w.readBuiltIn(SpvBuiltInHelperInvocation, ir::boolType());
  return w.op(SpvOpIsHelperInvocationEXT, ir::boolType());
}

bool useDerivatives(FunctionWriter& w) {
  return w.written.takesDerivatives = w.globals.hasStage(ir::traits::Derivatives);
}

}  // namespace hlsl2x::spirv
