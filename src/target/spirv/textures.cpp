// Sampling, loading, storing and measuring textures.
#include "ir/queries.h"
#include "target/spirv/intrinsics.h"
#include "target/spirv/messages.h"

namespace hlsl2x::spirv {
namespace {

using ir::Expr;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Tex;
using ir::Type;

/// The optional operands of an image instruction. They must be added in the order of their bits.
struct ImageOperands {
  uint32_t mask = 0;
  WordList ids;

  void add(uint32_t bit, Words values = {}) {
    mask |= bit;
    llvm::append_range(ids, values);
  }
  void appendTo(WordList& operands) const {
    if (mask != 0) operands.push_back(mask);
    operands.append(ids);
  }
};

SpvOp sparseForm(SpvOp opcode) {
  switch (opcode) {
    case SpvOpImageSampleImplicitLod: return SpvOpImageSparseSampleImplicitLod;
    case SpvOpImageSampleExplicitLod: return SpvOpImageSparseSampleExplicitLod;
    case SpvOpImageSampleDrefImplicitLod: return SpvOpImageSparseSampleDrefImplicitLod;
    case SpvOpImageSampleDrefExplicitLod: return SpvOpImageSparseSampleDrefExplicitLod;
    case SpvOpImageGather: return SpvOpImageSparseGather;
    case SpvOpImageDrefGather: return SpvOpImageSparseDrefGather;
    case SpvOpImageFetch: return SpvOpImageSparseFetch;
    default: return SpvOpImageSparseRead;
  }
}

/// One use of a texture. A sampled image lives only in its own block, so it is made after all other operands.
class TextureUse {
 public:
  TextureUse(FunctionWriter& writer, const Expr& use)
      : w(writer), use_(use), object_(use.operand(0)->type->object), texture_(w.place(use.operand(0))) {}

  Id sample() {
    const bool implicit = use_.is(Intrinsic::Sample) && useDerivatives(w);
    WordList operands{given(Tex::Coordinate)};
    const Id compare = given(Tex::Compare);
    if (compare) operands.push_back(compare);

    ImageOperands extra;
    const Id bias = given(Tex::Bias);
    const bool gradients = use_.given(Tex::GradientX);
    if (implicit && bias) extra.add(SpvImageOperandsBiasMask, {bias});
    if (!implicit && !gradients) {
      // Where there are no derivatives, they count as zero.
      const Id level = given(Tex::Level);
      extra.add(SpvImageOperandsLodMask, {level ? level : w.types.zero(ir::floatType())});
    }
    if (gradients) extra.add(SpvImageOperandsGradMask, {given(Tex::GradientX), given(Tex::GradientY)});
    if (const Expr* offset = use_.given(Tex::Offset); offset && !addConstantOffset(extra, offset))
      w.state.context.diagnostics.fatal(offset->range, VariableOffset);
    if (const Id minLod = given(Tex::MinLod); minLod && (implicit || gradients)) {
      w.features.require(SpvCapabilityMinLod);
      extra.add(SpvImageOperandsMinLodMask, {minLod});
    }
    extra.appendTo(operands);

    const SpvOp opcode = compare ? (implicit ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleDrefExplicitLod)
                                 : (implicit ? SpvOpImageSampleImplicitLod : SpvOpImageSampleExplicitLod);
    return read(opcode, sampledImage(), operands);
  }

  Id gather() {
    const Id compare = given(Tex::Compare);
    const Expr* component = use_.given(Tex::Component);
    if (compare && component && component->value.bits != 0) w.refuse("a comparing gather of any component but red");
    WordList operands{given(Tex::Coordinate), compare ? compare : w.value(component)};
    ImageOperands extra;
    if (const Expr* offset = use_.given(Tex::Offset); offset && !addConstantOffset(extra, offset)) {
      w.features.require(SpvCapabilityImageGatherExtended);
      extra.add(SpvImageOperandsOffsetMask, {w.value(offset)});
    }
    extra.appendTo(operands);
    return read(compare ? SpvOpImageDrefGather : SpvOpImageGather, sampledImage(), operands);
  }

  Id load() {
    const bool subpass = object_.dimension == ir::Dimension::Subpass;
    WordList operands{subpass ? w.types.zero(ir::vectorType(ScalarKind::Int, 2)) : given(Tex::Coordinate)};
    ImageOperands extra;
    if (const Id level = given(Tex::Level)) extra.add(SpvImageOperandsLodMask, {level});
    addAccess(extra, SpvImageOperandsMakeTexelVisibleMask, SpvCapabilityStorageImageReadWithoutFormat);
    extra.appendTo(operands);
    return read(subpass || object_.writable() ? SpvOpImageRead : SpvOpImageFetch, image(), operands);
  }

  Id store() {
    ImageOperands extra;
    addAccess(extra, SpvImageOperandsMakeTexelAvailableMask, SpvCapabilityStorageImageWriteWithoutFormat);
    WordList operands{0, given(Tex::Coordinate), given(Tex::Value)};
    operands.front() = image();
    extra.appendTo(operands);
    w.effect(SpvOpImageWrite, operands);
    return 0;
  }

  Id levelOfDetail(bool clamped) {
    if (!useDerivatives(w)) w.refuse("derivatives in this stage");
    const Type* float2 = ir::vectorType(ScalarKind::Float, 2);
    const Id coordinate = given(Tex::Coordinate);
    return w.part(w.op(SpvOpImageQueryLod, float2, {sampledImage(), coordinate}), float2, clamped ? 0 : 1);
  }

  Id size() {
    if (object_.writable() || object_.multisampled || object_.dimension == ir::Dimension::Buffer)
      return w.op(SpvOpImageQuerySize, use_.type, {image()});
    const Expr* level = use_.operands.size() > 1 ? use_.given(1U) : nullptr;
    return w.op(SpvOpImageQuerySizeLod, use_.type, {image(), level ? w.value(level) : w.types.u32(0)});
  }

  Id count(SpvOp opcode) { return w.op(opcode, use_.type, {image()}); }

 private:
  /// Zero if the operand is absent.
  Id given(Tex which) { return use_.given(which) ? w.value(use_.operand(which)) : 0; }

  Id marked(Id id, bool nonUniform) {
    if (nonUniform) w.assembler.decorate(id, SpvDecorationNonUniform);
    return id;
  }
  bool isCombined() const { return texture_.global->resourceType != texture_.global->imageType; }

  Id image() {
    const Id loaded = w.load(texture_);
    return isCombined() ? marked(w.op(SpvOpImage, texture_.global->imageType, {loaded}), texture_.nonUniform) : loaded;
  }

  /// Whether the sampler is the half that vk::combinedImageSampler joins to this texture.
  bool isOwnSampler(const Expr* sampler) const {
    const ir::Variable& variable = *ir::rootVariable(sampler);
    const DescriptorSlot own = texture_.variable->binding->slot;
    return isCombined() && variable.annotations->combinedImageSampler && variable.binding->slot.set == own.set &&
           variable.binding->slot.binding == own.binding;
  }

  Id sampledImage() {
    const Expr* operand = use_.given(Tex::Sampler);
    if (!operand || isOwnSampler(operand)) return w.load(texture_);
    if (object_.writable()) w.refuse("sampling a writable texture");
    const Place sampler = w.place(operand);
    const Id type = w.assembler.type(SpvOpTypeSampledImage, {texture_.global->imageType});
    return marked(w.op(SpvOpSampledImage, type, {image(), w.load(sampler)}), texture_.nonUniform || sampler.nonUniform);
  }

  bool addConstantOffset(ImageOperands& extra, const Expr* offset) {
    const std::optional<ir::Constant> value = ir::evaluate(offset);
    if (value && llvm::any_of(*value, [](ir::Scalar each) { return each.bits != 0; }))
      extra.add(SpvImageOperandsConstOffsetMask, {w.types.constant(offset->type, *value)});
    return value.has_value();
  }

  void addAccess(ImageOperands& extra, SpvImageOperandsMask publish, SpvCapability withoutFormat) {
    if (const Id sample = given(Tex::SampleIndex)) extra.add(SpvImageOperandsSampleMask, {sample});
    if (!object_.writable()) return;
    if (texture_.global->formatless) w.features.require(withoutFormat);
    if (!w.options.vulkan.vulkanMemoryModel) return;
    if (texture_.global->coherent) extra.add(publish, {w.deviceScope()});
    extra.add(SpvImageOperandsNonPrivateTexelMask);
  }

  Id read(SpvOp opcode, Id source, WordList operands) {
    operands.insert(operands.begin(), source);
    // Even a comparison has the texture's kind of component.
    const Type* type = ir::withScalar(use_.type, ir::texelKind(texture_.type));
    if (!use_.given(Tex::Status)) return w.convert(w.op(opcode, type, operands), type, use_.type->scalar);
    const Id pairType = w.assembler.type(SpvOpTypeStruct, {w.types.of(ir::uintType()), w.types.of(type)});
    const Id pair = w.op(sparseForm(opcode), pairType, operands);
    const Id code = w.op(SpvOpCompositeExtract, ir::uintType(), {pair, 0});
    // A status is 1 if all that was read is mapped, and otherwise 0.
    const Expr* status = use_.operand(Tex::Status);
    const Id mapped =
        w.convert(w.op(SpvOpImageSparseTexelsResident, ir::boolType(), {code}), ir::boolType(), status->type->scalar);
    w.store(w.place(status), mapped);
    return w.convert(w.op(SpvOpCompositeExtract, type, {pair, 1}), type, use_.type->scalar);
  }

  FunctionWriter& w;
  const Expr& use_;
  const ir::Object& object_;
  const Place texture_;
};

}  // namespace

std::optional<Id> writeTextureOperation(FunctionWriter& w, const Expr& use) {
  switch (use.intrinsic) {
    case Intrinsic::Sample:
    case Intrinsic::SampleExplicit: return TextureUse(w, use).sample();
    case Intrinsic::Gather: return TextureUse(w, use).gather();
    case Intrinsic::TexelLoad: return TextureUse(w, use).load();
    case Intrinsic::TexelStore: return TextureUse(w, use).store();
    case Intrinsic::CalculateLod: return TextureUse(w, use).levelOfDetail(true);
    case Intrinsic::CalculateLodUnclamped: return TextureUse(w, use).levelOfDetail(false);
    case Intrinsic::TextureSize: return TextureUse(w, use).size();
    case Intrinsic::TextureLevels: return TextureUse(w, use).count(SpvOpImageQueryLevels);
    case Intrinsic::TextureSamples: return TextureUse(w, use).count(SpvOpImageQuerySamples);
    case Intrinsic::FullyMapped: return w.convert(w.value(use.operand(0)), use.operand(0)->type, ScalarKind::Bool);
    default: return std::nullopt;
  }
}

}  // namespace hlsl2x::spirv
