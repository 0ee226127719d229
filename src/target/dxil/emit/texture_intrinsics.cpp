// Sampling, loading and storing texels.
#include <array>

#include "target/dxil/emit/intrinsics.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {
namespace {

using ir::Intrinsic;
using ir::ScalarKind;
using ir::Tex;
using llvm::Value;

constexpr uint32_t kAllComponents = 0xF;

/// The kind that the hardware gives and takes for a texture.
ScalarKind hardwareKind(const Resource& texture) {
  switch (texture.elementType) {
    case ElementType::F16: return ScalarKind::Half;
    case ElementType::I16: return ScalarKind::Int16;
    case ElementType::U16: return ScalarKind::UInt16;
    case ElementType::I32: return ScalarKind::Int;
    case ElementType::U32: return ScalarKind::UInt;
    default: return ScalarKind::Float;
  }
}

/// A texture operation with its operands evaluated.
struct TextureUse {
  const ir::Expr& expr;
  Handle texture;
  std::array<Scalars, ir::kTexOperandCount> operands;

  const Scalars& operator[](Tex which) const { return operands[static_cast<unsigned>(which)]; }
  bool has(Tex which) const { return !(*this)[which].empty(); }
  const ir::Object& object() const { return texture.resource->object(); }
  ScalarKind kind() const { return hardwareKind(*texture.resource); }
  unsigned offsetAxes() const { return object().dimension == ir::Dimension::Cube ? 0 : object().axes(); }
};

Scalars texelResult(const IntrinsicContext& cx, const TextureUse& use, Value* result) {
  CodeBuilder& code = cx.code;
  if (const ir::Expr* status = use.expr.given(Tex::Status)) {
    const Place destination = cx.expressions.place(status);
    cx.places.store(destination, code.statusOf(result));
  }
  const ir::Type* type = use.expr.type;
  const ir::Variable* declared = use.texture.resource->variable->declared;
  const ir::Type* texel = declared ? declared->type->withoutArrays()->element : nullptr;
  if (texel && ir::hasMinPrecision(texel)) code.program.minPrecisionValues.emplace_back(result);
  Scalars values = code.extract(result, type->components());
  llvm::Type* wanted = code.typeOf(type->scalar);
  if (ir::bitWidth(type->scalar) == 64 && values.front()->getType() != wanted) {
    Value* zero = llvm::Constant::getNullValue(wanted);
    return {code.joinWords(values[0], values[1], wanted), code.joinWords(values[2], values[3], wanted), zero, zero};
  }
  for (Value*& component : values) component = code.convert(component, use.kind(), type->scalar);
  return values;
}

Scalars sample(const IntrinsicContext& cx, const TextureUse& use) {
  CodeBuilder& code = cx.code;
  llvm::Type* f32 = code.getFloatTy();
  const bool compares = use.has(Tex::Compare);
  if (!ir::isFloat(use.kind())) {
    if (compares) code.refuse(diag::Unsupported, "a comparison with a texture of integers");
    code.requireModel(kShaderModel6_7, "sampling a texture of integers");
  }
  Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
  code.appendPadded(operands, use[Tex::Coordinate], 4, f32);
  code.appendPadded(operands, use.has(Tex::Offset) ? use[Tex::Offset] : Scalars(use.offsetAxes(), code.i32(0)), 3,
                    code.getInt32Ty());
  operands.append(use[Tex::Compare]);

  Op op = compares ? Op::SampleCmp : Op::Sample;
  const bool hasLevel = use.expr.is(Intrinsic::SampleExplicit) && !use.has(Tex::GradientX);
  if (hasLevel) {
    Value* zero = llvm::ConstantFP::get(f32, 0);
    Value* level = use.has(Tex::Level) ? use[Tex::Level].front() : zero;
    op = !compares ? Op::SampleLevel : level == zero ? Op::SampleCmpLevelZero : Op::SampleCmpLevel;
    if (op != Op::SampleCmpLevelZero) operands.push_back(level);
  } else if (use.has(Tex::GradientX)) {
    op = compares ? Op::SampleCmpGrad : Op::SampleGrad;
    code.appendPadded(operands, use[Tex::GradientX], 3, f32);
    code.appendPadded(operands, use[Tex::GradientY], 3, f32);
  } else if (use.has(Tex::Bias)) {
    op = compares ? Op::SampleCmpBias : Op::SampleBias;
    operands.append(use[Tex::Bias]);
  }
  if (!hasLevel) code.appendPadded(operands, use[Tex::MinLod], 1, f32);
  if (op == Op::SampleCmpLevel) code.requireModel(kShaderModel6_7, "SampleCmpLevel");
  if (op == Op::SampleCmpGrad || op == Op::SampleCmpBias)
    code.requireModel(kShaderModel6_8, "a comparison with gradients or a bias");
  return texelResult(cx, use, code.operation(op, operands, code.typeOf(use.kind())));
}

Scalars gather(const IntrinsicContext& cx, const TextureUse& use) {
  CodeBuilder& code = cx.code;
  const auto gatherAt = [&](Tex offset) {
    Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
    code.appendPadded(operands, use[Tex::Coordinate], 4, code.getFloatTy());
    code.appendPadded(operands, use.has(offset) ? use[offset] : Scalars(use.offsetAxes(), code.i32(0)), 2,
                      code.getInt32Ty());
    if (use.expr.is(Intrinsic::GatherRaw)) {
      const bool isWide = ir::bitWidth(use.expr.type->scalar) == 64;
      return texelResult(cx, use,
                         code.operation(Op::GatherRaw, operands, isWide ? code.getInt64Ty() : code.typeOf(use.kind())));
    }
    operands.append(use[Tex::Component]);
    operands.append(use[Tex::Compare]);
    return texelResult(
        cx, use, code.operation(use.has(Tex::Compare) ? Op::GatherCmp : Op::Gather, operands, code.typeOf(use.kind())));
  };
  Scalars values = gatherAt(Tex::Offset);
  if (!use.has(Tex::Offset1)) return values;
  // With four offsets, each component comes from a gather of its own.
  for (const auto& [i, offset] : {std::pair(1, Tex::Offset1), std::pair(2, Tex::Offset2), std::pair(3, Tex::Offset3)})
    values[i] = gatherAt(offset)[i];
  return values;
}

Scalars loadTexel(const IntrinsicContext& cx, const TextureUse& use) {
  CodeBuilder& code = cx.code;
  llvm::Type* integer = code.getInt32Ty();
  const bool isBuffer = use.object().dimension == ir::Dimension::Buffer;
  Scalars operands = {use.texture.value};
  if (isBuffer) {
    code.appendPadded(operands, use[Tex::Coordinate], 2, integer);
  } else {
    if (use.object().multisampled)
      operands.push_back(use.has(Tex::SampleIndex) ? use[Tex::SampleIndex].front() : code.i32(0));
    else
      code.appendPadded(operands, use[Tex::Level], 1, integer);
    code.appendPadded(operands, use[Tex::Coordinate], 3, integer);
    code.appendPadded(operands, use[Tex::Offset], 3, integer);
  }
  auto* read = llvm::cast<llvm::CallInst>(
      code.operation(isBuffer ? Op::BufferLoad : Op::TextureLoad, operands, code.typeOf(use.kind())));
  if (!use.texture.resource->isUav()) read->setDoesNotAccessMemory();
  return texelResult(cx, use, read);
}

void storeTexel(const IntrinsicContext& cx, const TextureUse& use) {
  CodeBuilder& code = cx.code;
  const bool isBuffer = use.object().dimension == ir::Dimension::Buffer;
  const ScalarKind given = use.expr.operand(Tex::Value)->type->scalar;
  const Scalars& values = use[Tex::Value];
  Scalars operands = {use.texture.value};
  code.appendPadded(operands, use[Tex::Coordinate], isBuffer ? 2 : 3, code.getInt32Ty());
  if (ir::bitWidth(given) == 64)
    for (unsigned i = 0; i < 2; ++i) operands.append(code.splitWords(values[i]));
  else
    for (Value* component : values) operands.push_back(code.convert(component, given, use.kind()));
  operands.push_back(code.i8(kAllComponents));
  if (use.has(Tex::SampleIndex)) operands.append(use[Tex::SampleIndex]);
  const Op op = isBuffer ? Op::BufferStore : use.has(Tex::SampleIndex) ? Op::TextureStoreSample : Op::TextureStore;
  code.operation(op, operands, code.typeOf(use.kind()));
}

void writeFeedback(const IntrinsicContext& cx, const TextureUse& use) {
  CodeBuilder& code = cx.code;
  llvm::Type* f32 = code.getFloatTy();
  const Op op = use.has(Tex::Level)       ? Op::WriteFeedbackLevel
                : use.has(Tex::GradientX) ? Op::WriteFeedbackGrad
                : use.has(Tex::Bias)      ? Op::WriteFeedbackBias
                                          : Op::WriteFeedback;
  if ((op == Op::WriteFeedback || op == Op::WriteFeedbackBias) &&
      !isOneOf(code.shader().stage(), Stage::Pixel, Stage::Library))
    code.refuse(diag::Unsupported, "sampler feedback with implicit gradients outside a pixel shader");
  Scalars operands = {use.texture.value, use[Tex::Value].front(), use[Tex::Sampler].front()};
  code.appendPadded(operands, use[Tex::Coordinate], 4, f32);
  operands.append(use[Tex::Bias]);
  operands.append(use[Tex::Level]);
  if (op == Op::WriteFeedbackGrad)
    for (Tex gradient : {Tex::GradientX, Tex::GradientY}) code.appendPadded(operands, use[gradient], 3, f32);
  if (op != Op::WriteFeedbackLevel) code.appendPadded(operands, use[Tex::MinLod], 1, f32);
  code.operation(op, operands);
}

}  // namespace

Scalars textureIntrinsic(const IntrinsicContext& cx, const ir::Expr& expr) {
  CodeBuilder& code = cx.code;
  TextureUse use{expr, cx.expressions.handle(expr.operand(Tex::Texture))};
  for (unsigned i = 1; i < static_cast<unsigned>(Tex::Status); ++i) {
    const ir::Expr* operand = expr.given(i);
    if (!operand) continue;
    use.operands[i] =
        operand->type->isResource() ? Scalars{cx.expressions.handle(operand).value} : cx.expressions.value(operand);
  }
  const bool comparingSampler =
      use.has(Tex::Sampler) && expr.operand(Tex::Sampler)->type->is(ir::ObjectKind::ComparisonSampler);
  switch (expr.intrinsic) {
    case Intrinsic::Sample:
    case Intrinsic::SampleExplicit: return sample(cx, use);
    case Intrinsic::Gather:
    case Intrinsic::GatherRaw: return gather(cx, use);
    case Intrinsic::TexelLoad: return loadTexel(cx, use);
    case Intrinsic::TexelStore: storeTexel(cx, use); return {};
    case Intrinsic::WriteFeedback: writeFeedback(cx, use); return {};
    default: {
      if (comparingSampler) code.requireModel(kShaderModel6_8, "a level of detail from a comparison sampler");
      Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
      code.appendPadded(operands, use[Tex::Coordinate], 3, code.getFloatTy());
      operands.push_back(code.getInt1(expr.is(Intrinsic::CalculateLod)));
      return {code.operation(Op::CalculateLod, operands)};
    }
  }
}

Scalars textureQuery(const IntrinsicContext& cx, const ir::Expr& use) {
  CodeBuilder& code = cx.code;
  const Handle texture = cx.expressions.handle(use.operand(0));
  if (use.is(Intrinsic::SamplePosition))
    return code.extract(code.operation(Op::SamplePosition, {texture.value, cx.expressions.index(use.operand(1))}), 2);
  const ir::Object& object = texture.resource->object();
  const bool hasLevels = !object.writable() && !object.multisampled && object.dimension != ir::Dimension::Buffer;
  const ir::Expr* given = use.operands.size() > 1 ? use.given(1U) : nullptr;
  Value* level = !hasLevels ? code.absent(code.getInt32Ty()) : given ? cx.expressions.index(given) : code.i32(0);
  Value* dimensions = code.operation(Op::GetDimensions, {texture.value, level});
  if (use.is(Intrinsic::TextureSize)) return code.extract(dimensions, use.type->components());
  return {code.CreateExtractValue(dimensions, 3)};
}

}  // namespace hlsl2x::dxil
