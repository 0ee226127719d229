// Sampling, loading and storing texels.
#include "target/dxil/emitter.h"
#include "target/dxil/messages.h"

namespace hlsl2x::dxil {

using ir::Intrinsic;
using ir::ScalarKind;
using ir::Tex;
using llvm::Value;

namespace {

constexpr uint32_t kAllComponents = 0xF;

/// The kind that the hardware gives and takes for a texture.
ScalarKind hardwareKind(const Resource& texture) {
  switch (texture.elementType) {
    case ElementType::UNormF16:
    case ElementType::SNormF16:
    case ElementType::F16: return ScalarKind::Half;
    case ElementType::I16: return ScalarKind::Int16;
    case ElementType::U16: return ScalarKind::UInt16;
    case ElementType::I32: return ScalarKind::Int;
    case ElementType::U32: return ScalarKind::UInt;
    default: return ScalarKind::Float;
  }
}

}  // namespace

/// A texture operation with its operands evaluated.
struct Emitter::TextureUse {
  const ir::Expr& expr;
  Handle texture;
  std::array<Scalars, ir::kTexOperandCount> operands;

  const Scalars& operator[](Tex which) const { return operands[static_cast<unsigned>(which)]; }
  bool has(Tex which) const { return !(*this)[which].empty(); }
  const ir::Object& object() const { return texture.resource->object(); }
  ScalarKind kind() const { return hardwareKind(*texture.resource); }
  unsigned offsetAxes() const { return object().dimension == ir::Dimension::Cube ? 0 : object().axes(); }
};

void Emitter::appendPadded(Scalars& operands, ScalarList values, unsigned count, llvm::Type* type) {
  llvm::append_range(operands, values);
  operands.append(count - values.size(), absent(type));
}

Scalars Emitter::textureIntrinsic(const ir::Expr& expr) {
  TextureUse use{expr, handle(expr.operand(Tex::Texture))};
  for (unsigned i = 1; i < static_cast<unsigned>(Tex::Status); ++i) {
    const ir::Expr* operand = expr.given(i);
    if (!operand) continue;
    use.operands[i] = operand->type->isResource() ? Scalars{handle(operand).value} : value(operand);
  }
  const bool comparingSampler =
      use.has(Tex::Sampler) && expr.operand(Tex::Sampler)->type->is(ir::ObjectKind::ComparisonSampler);
  switch (expr.intrinsic) {
    case Intrinsic::Sample:
    case Intrinsic::SampleExplicit: return sample(use);
    case Intrinsic::Gather:
    case Intrinsic::GatherRaw: return gather(use);
    case Intrinsic::TexelLoad: return loadTexel(use);
    case Intrinsic::TexelStore: storeTexel(use); return {};
    case Intrinsic::WriteFeedback: writeFeedback(use); return {};
    default: {
      if (comparingSampler) requireModel(68, "a level of detail from a comparison sampler");
      Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
      appendPadded(operands, use[Tex::Coordinate], 3, builder_.getFloatTy());
      operands.push_back(builder_.getInt1(expr.is(Intrinsic::CalculateLod)));
      return {operation(Op::CalculateLod, operands)};
    }
  }
}

Scalars Emitter::texelResult(const TextureUse& use, Value* result) {
  if (const ir::Expr* status = use.expr.given(Tex::Status)) {
    const Place destination = place(status);
    store(destination, statusOf(result));
  }
  const ir::Type* type = use.expr.type;
  Scalars values = extract(result, type->components());
  llvm::Type* wanted = typeOf(type->scalar);
  if (ir::bitWidth(type->scalar) == 64 && values.front()->getType() != wanted) {
    Value* zero = llvm::Constant::getNullValue(wanted);
    return {joinWords(values[0], values[1], wanted), joinWords(values[2], values[3], wanted), zero, zero};
  }
  for (Value*& component : values) component = convert(component, use.kind(), type->scalar);
  return values;
}

Scalars Emitter::sample(const TextureUse& use) {
  llvm::Type* f32 = builder_.getFloatTy();
  const bool compares = use.has(Tex::Compare);
  if (!ir::isFloat(use.kind())) {
    if (compares) refuse(diag::Unsupported, "a comparison with a texture of integers");
    requireModel(67, "sampling a texture of integers");
  }
  Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
  appendPadded(operands, use[Tex::Coordinate], 4, f32);
  appendPadded(operands, use.has(Tex::Offset) ? use[Tex::Offset] : Scalars(use.offsetAxes(), i32(0)), 3,
               builder_.getInt32Ty());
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
    appendPadded(operands, use[Tex::GradientX], 3, f32);
    appendPadded(operands, use[Tex::GradientY], 3, f32);
  } else if (use.has(Tex::Bias)) {
    op = compares ? Op::SampleCmpBias : Op::SampleBias;
    operands.append(use[Tex::Bias]);
  }
  if (!hasLevel) appendPadded(operands, use[Tex::MinLod], 1, f32);
  if (op == Op::SampleCmpLevel) requireModel(67, "SampleCmpLevel");
  if (op == Op::SampleCmpGrad || op == Op::SampleCmpBias) requireModel(68, "a comparison with gradients or a bias");
  return texelResult(use, operation(op, operands, typeOf(use.kind())));
}

Scalars Emitter::gather(const TextureUse& use) {
  const auto gatherAt = [&](Tex offset) {
    Scalars operands = {use.texture.value, use[Tex::Sampler].front()};
    appendPadded(operands, use[Tex::Coordinate], 4, builder_.getFloatTy());
    appendPadded(operands, use.has(offset) ? use[offset] : Scalars(use.offsetAxes(), i32(0)), 2, builder_.getInt32Ty());
    if (use.expr.is(Intrinsic::GatherRaw)) {
      const bool isWide = ir::bitWidth(use.expr.type->scalar) == 64;
      return texelResult(use, operation(Op::GatherRaw, operands, isWide ? builder_.getInt64Ty() : typeOf(use.kind())));
    }
    operands.append(use[Tex::Component]);
    operands.append(use[Tex::Compare]);
    return texelResult(use,
                       operation(use.has(Tex::Compare) ? Op::GatherCmp : Op::Gather, operands, typeOf(use.kind())));
  };
  Scalars values = gatherAt(Tex::Offset);
  if (!use.has(Tex::Offset1)) return values;
  // With four offsets, each component comes from a gather of its own.
  for (const auto& [i, offset] : {std::pair(1, Tex::Offset1), std::pair(2, Tex::Offset2), std::pair(3, Tex::Offset3)})
    values[i] = gatherAt(offset)[i];
  return values;
}

Scalars Emitter::loadTexel(const TextureUse& use) {
  llvm::Type* integer = builder_.getInt32Ty();
  const bool isBuffer = use.object().dimension == ir::Dimension::Buffer;
  Scalars operands = {use.texture.value};
  if (isBuffer) {
    appendPadded(operands, use[Tex::Coordinate], 2, integer);
  } else {
    if (use.object().multisampled)
      operands.push_back(use.has(Tex::SampleIndex) ? use[Tex::SampleIndex].front() : i32(0));
    else
      appendPadded(operands, use[Tex::Level], 1, integer);
    appendPadded(operands, use[Tex::Coordinate], 3, integer);
    appendPadded(operands, use[Tex::Offset], 3, integer);
  }
  auto* read =
      llvm::cast<llvm::CallInst>(operation(isBuffer ? Op::BufferLoad : Op::TextureLoad, operands, typeOf(use.kind())));
  if (!use.texture.resource->isUav()) read->setDoesNotAccessMemory();
  return texelResult(use, read);
}

void Emitter::storeTexel(const TextureUse& use) {
  const bool isBuffer = use.object().dimension == ir::Dimension::Buffer;
  const ScalarKind given = use.expr.operand(Tex::Value)->type->scalar;
  const Scalars& values = use[Tex::Value];
  Scalars operands = {use.texture.value};
  appendPadded(operands, use[Tex::Coordinate], isBuffer ? 2 : 3, builder_.getInt32Ty());
  if (ir::bitWidth(given) == 64)
    for (unsigned i = 0; i < 2; ++i) operands.append(splitWords(values[i]));
  else
    for (Value* component : values) operands.push_back(convert(component, given, use.kind()));
  operands.push_back(i8(kAllComponents));
  if (use.has(Tex::SampleIndex)) operands.append(use[Tex::SampleIndex]);
  const Op op = isBuffer ? Op::BufferStore : use.has(Tex::SampleIndex) ? Op::TextureStoreSample : Op::TextureStore;
  operation(op, operands, typeOf(use.kind()));
}

void Emitter::writeFeedback(const TextureUse& use) {
  llvm::Type* f32 = builder_.getFloatTy();
  const Op op = use.has(Tex::Level)       ? Op::WriteFeedbackLevel
                : use.has(Tex::GradientX) ? Op::WriteFeedbackGrad
                : use.has(Tex::Bias)      ? Op::WriteFeedbackBias
                                          : Op::WriteFeedback;
  if ((op == Op::WriteFeedback || op == Op::WriteFeedbackBias) && entry_->shader.stage() != Stage::Pixel)
    refuse(diag::Unsupported, "sampler feedback with implicit gradients outside a pixel shader");
  Scalars operands = {use.texture.value, use[Tex::Value].front(), use[Tex::Sampler].front()};
  appendPadded(operands, use[Tex::Coordinate], 4, f32);
  operands.append(use[Tex::Bias]);
  operands.append(use[Tex::Level]);
  if (op == Op::WriteFeedbackGrad)
    for (Tex gradient : {Tex::GradientX, Tex::GradientY}) appendPadded(operands, use[gradient], 3, f32);
  if (op != Op::WriteFeedbackLevel) appendPadded(operands, use[Tex::MinLod], 1, f32);
  operation(op, operands);
}

Scalars Emitter::textureQuery(const ir::Expr& use) {
  const Handle texture = handle(use.operand(0));
  if (use.is(Intrinsic::SamplePosition))
    return extract(operation(Op::SamplePosition, {texture.value, index(use.operand(1))}), 2);
  const ir::Object& object = texture.resource->object();
  const bool hasLevels = !object.writable() && !object.multisampled && object.dimension != ir::Dimension::Buffer;
  const ir::Expr* given = use.operands.size() > 1 ? use.given(1U) : nullptr;
  Value* level = !hasLevels ? absent(builder_.getInt32Ty()) : given ? index(given) : i32(0);
  Value* dimensions = operation(Op::GetDimensions, {texture.value, level});
  if (use.is(Intrinsic::TextureSize)) return extract(dimensions, use.type->components());
  return {builder_.CreateExtractValue(dimensions, 3)};
}

}  // namespace hlsl2x::dxil
