// The methods and subscripts of textures and typed buffers.
#include "ir/queries.h"
#include "sema/builtins.h"
#include "sema/conversions.h"
#include "sema/dxc_rules.h"

namespace hlsl2x::sema {
namespace {

using ir::Access;
using ir::Dimension;
using ir::Intrinsic;
using ir::ObjectKind;
using ir::ScalarKind;
using ir::Tex;

HLSL2X_ERROR(UnsupportedElement, "texture-element", "'{0}' cannot read a texture of '{1}'{2}");
HLSL2X_ERROR(NoSubscript, "subscript", "a '{0}' has no {1}");
HLSL2X_ERROR(LongSubscript, "subscript", "this subscript of a '{0}' has {1} components, so '{2}' is too long");
HLSL2X_ERROR(ScalarSubscript, "subscript",
             "this subscript of a '{0}' has {1} components; cast the scalar to 'uint{1}'");
HLSL2X_ERROR(WrongDimensionCount, "argument-count", "'GetDimensions' of a '{0}' takes {1} arguments, not {2}");

bool hasMips(const ir::Object& texture) {
  return texture.access == Access::Read && !texture.multisampled && texture.dimension != Dimension::Buffer &&
         texture.dimension != Dimension::Subpass;
}

/// What a sampling method takes after its coordinate, in this order.
enum Takes : uint8_t { kCompare = 1, kBias = 2, kLevel = 4, kGradients = 8, kMinLod = 16, kLevelZero = 32 };

struct SampleMethod {
  llvm::StringLiteral name;
  Intrinsic intrinsic;
  uint8_t takes;
};

constexpr SampleMethod kSampleMethods[] = {
    {"Sample", Intrinsic::Sample, kMinLod},
    {"SampleLevel", Intrinsic::SampleExplicit, kLevel},
    {"SampleBias", Intrinsic::Sample, kBias | kMinLod},
    {"SampleGrad", Intrinsic::SampleExplicit, kGradients | kMinLod},
    {"SampleCmp", Intrinsic::Sample, kCompare | kMinLod},
    {"SampleCmpLevelZero", Intrinsic::SampleExplicit, kCompare | kLevelZero},
    {"SampleCmpLevel", Intrinsic::SampleExplicit, kCompare | kLevel},
    {"SampleCmpBias", Intrinsic::Sample, kCompare | kBias | kMinLod},
    {"SampleCmpGrad", Intrinsic::SampleExplicit, kCompare | kGradients | kMinLod},
    {"WriteSamplerFeedback", Intrinsic::WriteFeedback, kMinLod},
    {"WriteSamplerFeedbackBias", Intrinsic::WriteFeedback, kBias | kMinLod},
    {"WriteSamplerFeedbackGrad", Intrinsic::WriteFeedback, kGradients | kMinLod},
    {"WriteSamplerFeedbackLevel", Intrinsic::WriteFeedback, kLevel},
};

/// One call. A method lists the operands that its arguments stand for, and `finish` converts them.
class TextureCall {
 public:
  TextureCall(Context& cx, Call& call)
      : cx_(cx),
        call_(call),
        builder_(cx, call),
        build_(builder_.build),
        type_(call.object->type),
        texture_(type_->object) {}

  ir::Expr* sample(const SampleMethod& method) {
    const bool writesFeedback = method.intrinsic == Intrinsic::WriteFeedback;
    const bool compares = (method.takes & kCompare) != 0;
    if (writesFeedback ? texture_.access != Access::Feedback : !hasMips(texture_)) return unknown();
    if (compares && texture_.dimension == Dimension::Texture3D) return unknown();
    if (!writesFeedback && !canFilter(compares)) return build_.error();

    if (writesFeedback) slots_.push_back(Tex::Value);
    expectPosition(compares);
    if ((method.takes & kBias) != 0) slots_.push_back(Tex::Bias);
    if ((method.takes & kLevel) != 0) slots_.push_back(Tex::Level);
    if ((method.takes & kGradients) != 0) slots_.append({Tex::GradientX, Tex::GradientY});
    if ((method.takes & kLevelZero) != 0) operands_.emplace_back(Tex::Level, build_.f32(0));
    const size_t required = slots_.size();
    if (!writesFeedback && texture_.dimension != Dimension::Cube) slots_.push_back(Tex::Offset);
    if ((method.takes & kMinLod) != 0) slots_.push_back(Tex::MinLod);
    if (!writesFeedback) slots_.push_back(Tex::Status);
    return finish(method.intrinsic,
                  writesFeedback ? ir::voidType()
                  : compares     ? ir::floatType()
                                 : type_->element,
                  required);
  }

  /// `variant` is what follows "Gather".
  ir::Expr* gather(llvm::StringRef variant) {
    const bool isRaw = variant == "Raw";
    const bool compares = variant.consume_front("Cmp");
    const std::array<llvm::StringRef, 4> channels = {"Red", "Green", "Blue", "Alpha"};
    const size_t channel = variant.empty() || isRaw ? 0 : llvm::find(channels, variant) - channels.begin();
    const bool isCube = texture_.dimension == Dimension::Cube;
    if (channel == channels.size() || !hasMips(texture_) ||
        (texture_.dimension != Dimension::Texture2D && (!isCube || isRaw)))
      return unknown();
    const ir::Type* element = type_->element;
    if (isRaw && (element->components() != 1 || !ir::isInteger(element->scalar) || ir::isSigned(element->scalar)))
      return cx_.fail(call_.location, UnsupportedElement, call_.name, element, "");

    expectPosition(compares);
    const size_t required = slots_.size();
    if (!isCube) slots_.push_back(Tex::Offset);
    if (!isCube && !variant.empty() && !isRaw && call_.arguments.size() >= required + 4)
      slots_.append({Tex::Offset1, Tex::Offset2, Tex::Offset3});
    slots_.push_back(Tex::Status);
    if (!isRaw) operands_.emplace_back(Tex::Component, build_.i32(static_cast<int64_t>(channel)));
    return finish(isRaw ? Intrinsic::GatherRaw : Intrinsic::Gather, ir::vectorType(element->scalar, 4), required);
  }

  ir::Expr* calculateLod(Intrinsic intrinsic) {
    if (!hasMips(texture_)) return unknown();
    expectPosition(false);
    return finish(intrinsic, ir::floatType(), slots_.size());
  }

  ir::Expr* load() {
    const bool isSubpass = texture_.dimension == Dimension::Subpass;
    if (texture_.dimension == Dimension::Cube || texture_.access == Access::Feedback ||
        isSubpass != (call_.name == "SubpassLoad"))
      return unknown();
    if (!isSubpass) slots_.push_back(Tex::Coordinate);
    if (texture_.multisampled) slots_.push_back(Tex::SampleIndex);
    const size_t required = slots_.size();
    if (!isSubpass && texture_.access == Access::Read && texture_.dimension != Dimension::Buffer)
      slots_.push_back(Tex::Offset);
    if (!isSubpass) slots_.push_back(Tex::Status);
    return finish(Intrinsic::TexelLoad, type_->element, required);
  }

  ir::Expr* samplePosition() {
    if (!texture_.multisampled || texture_.dimension == Dimension::Subpass) return unknown();
    if (!requireArgumentCount(cx_, call_, 1, 1)) return build_.error();
    return builder_.finish(Intrinsic::SamplePosition, ir::vectorType(ScalarKind::Float, 2),
                           {call_.object, builder_.input(0, ir::intType())});
  }

  ir::Expr* getDimensions() {
    if (texture_.dimension == Dimension::Subpass) return unknown();
    const unsigned sizes = texture_.coordinates() - (texture_.dimension == Dimension::Cube ? 1 : 0);
    const size_t count = call_.arguments.size();
    const size_t plainCount = sizes + (texture_.multisampled ? 1 : 0);
    const bool atLevel = hasMips(texture_) && count == sizes + 2;
    if (!atLevel && count != plainCount)
      return cx_.fail(call_.location, WrongDimensionCount, type_,
                      std::to_string(plainCount) + (hasMips(texture_) ? " or " + std::to_string(sizes + 2) : ""),
                      count);

    const ir::Expr* texture = builder_.reusable(call_.object);
    ir::Expr* level = atLevel ? builder_.input(0, ir::uintType()) : hasMips(texture_) ? build_.u32(0) : build_.absent();
    ir::Expr* size = build_.intrinsic(Intrinsic::TextureSize, ir::scalarOrVectorType(ScalarKind::UInt, sizes),
                                      {build_.clone(texture), level});
    if (sizes > 1) size = builder_.reusable(size);
    size_t next = atLevel ? 1 : 0;
    for (unsigned axis = 0; axis < sizes; ++axis)
      builder_.run(builder_.assignTo(next++, build_.part(build_.clone(size), axis)));
    if (next < count)
      builder_.run(
          builder_.assignTo(next, build_.intrinsic(atLevel ? Intrinsic::TextureLevels : Intrinsic::TextureSamples,
                                                   ir::uintType(), {build_.clone(texture)})));
    return builder_.finish();
  }

  ir::Expr* unknown() {
    llvm::SmallVector<llvm::StringRef> known = {"Load", "GetDimensions"};
    if (hasMips(texture_)) {
      known.append({"Gather", "GatherRed", "GatherCmp", "CalculateLevelOfDetail"});
      for (const SampleMethod& method : kSampleMethods) known.push_back(method.name);
    }
    return unknownMethod(cx_, call_, known);
  }

 private:
  bool canFilter(bool compares) {
    const ScalarKind kind = type_->element->scalar;
    const bool isInteger = ir::isInteger(kind) && !compares;
    if ((ir::isFloat(kind) && kind != ScalarKind::Double) || (isInteger && cx_.hasModel(kShaderModel6_7))) return true;
    cx_.report(call_.location, UnsupportedElement, call_.name, type_->element,
               isInteger ? " before shader model 6.7" : "");
    return false;
  }

  void expectPosition(bool compares) {
    if (!texture_.combined) slots_.push_back(Tex::Sampler);
    slots_.push_back(Tex::Coordinate);
    if (compares) slots_.push_back(Tex::Compare);
  }

  /// Load takes the mip level as the coordinate's last component.
  ir::Expr* splitLevel(ir::Expr* position) {
    if (isError(position)) return position;
    const unsigned size = texture_.coordinates();
    if (position->is(ir::ExprKind::Construct) && position->operands.back()->type->isScalar()) {
      operands_.emplace_back(Tex::Level, position->operands.back());
      return build_.construct(ir::scalarOrVectorType(position->type->scalar, size), position->operands.drop_back());
    }
    position = builder_.reusable(position);
    operands_.emplace_back(Tex::Level, build_.slice(build_.clone(position), size, 1));
    return build_.slice(position, 0, size);
  }

  ir::Expr* convertArgument(Intrinsic intrinsic, Tex slot, size_t index) {
    const bool findsLod = intrinsic == Intrinsic::CalculateLod || intrinsic == Intrinsic::CalculateLodUnclamped;
    const auto floats = [&](unsigned size) {
      return builder_.input(index, ir::scalarOrVectorType(ScalarKind::Float, size));
    };
    switch (slot) {
      case Tex::Sampler: {
        const bool compares = findsLod ? call_.arguments[index]->type->is(ObjectKind::ComparisonSampler)
                                       : llvm::is_contained(slots_, Tex::Compare);
        return builder_.input(index,
                              cx_.module.objectType({compares ? ObjectKind::ComparisonSampler : ObjectKind::Sampler}));
      }
      case Tex::Coordinate:
        if (intrinsic != Intrinsic::TexelLoad) return floats(findsLod ? texture_.axes() : texture_.coordinates());
        if (!hasMips(texture_)) return builder_.integers(index, texture_.coordinates());
        return splitLevel(builder_.integers(index, texture_.coordinates() + 1));
      case Tex::GradientX:
      case Tex::GradientY: return floats(texture_.axes());
      case Tex::Offset:
      case Tex::Offset1:
      case Tex::Offset2:
      case Tex::Offset3: return builder_.input(index, ir::scalarOrVectorType(ScalarKind::Int, texture_.axes()));
      case Tex::SampleIndex: return builder_.input(index, ir::intType());
      case Tex::Status: return builder_.status(index);
      case Tex::Value: return builder_.input(index, sampledTextureType(call_.arguments[index]->type));
      default: return floats(1);
    }
  }

  /// The type of the texture whose sampling this feedback texture records.
  const ir::Type* sampledTextureType(const ir::Type* given) {
    const bool fits = given->is(ObjectKind::Texture) && hasMips(given->object) &&
                      given->object.dimension == Dimension::Texture2D && given->object.arrayed == texture_.arrayed;
    return fits ? given : cx_.module.objectType({.arrayed = texture_.arrayed}, ir::vectorType(ScalarKind::Float, 4));
  }

  ir::Expr* finish(Intrinsic intrinsic, const ir::Type* result, size_t required) {
    if (!requireArgumentCount(cx_, call_, required, slots_.size())) return build_.error();
    operands_.emplace_back(Tex::Texture, call_.object);
    for (size_t index = 0; index < call_.arguments.size(); ++index) {
      if (!call_.wanted.empty()) call_.wanted[index].role = slots_[index];
      ir::Expr* operand = convertArgument(intrinsic, slots_[index], index);
      operands_.emplace_back(slots_[index], operand);
    }
    return builder_.failed() ? build_.error() : builder_.finish(build_.textureOperation(intrinsic, result, operands_));
  }

  Context& cx_;
  Call& call_;
  BuiltinCall builder_;
  ir::Builder& build_;
  const ir::Type* type_;
  const ir::Object& texture_;
  llvm::SmallVector<Tex, 12> slots_;
  llvm::SmallVector<std::pair<Tex, ir::Expr*>, 12> operands_;
};

}  // namespace

ir::Expr* callTextureMethod(Context& cx, Call& call) {
  TextureCall texture(cx, call);
  llvm::StringRef name = call.name;
  for (const SampleMethod& method : kSampleMethods)
    if (method.name == name) return texture.sample(method);
  if (name == "Load" || name == "SubpassLoad") return texture.load();
  if (name == "GetDimensions") return texture.getDimensions();
  if (name == "GetSamplePosition") return texture.samplePosition();
  if (name == "CalculateLevelOfDetail") return texture.calculateLod(Intrinsic::CalculateLod);
  if (name == "CalculateLevelOfDetailUnclamped") return texture.calculateLod(Intrinsic::CalculateLodUnclamped);
  return name.consume_front("Gather") ? texture.gather(name) : texture.unknown();
}

ir::Expr* selectTexel(Context& cx, ir::Expr* texture, ir::Expr* position, llvm::StringRef selector, ir::Expr* selected,
                      SourceRange where) {
  const ir::Object& object = texture->type->object;
  if (object.dimension == Dimension::Cube || object.dimension == Dimension::Subpass ||
      object.access == Access::Feedback)
    return cx.fail(where, NoSubscript, texture->type, "subscript");
  if (selected && (selector == "mips" ? !hasMips(object) : !object.multisampled))
    return cx.fail(where, NoSubscript, texture->type, ("member '" + selector + "'").str());

  const auto integers = [&](ir::Expr* value, unsigned size) {
    const bool isSigned = value->type->scalar == ScalarKind::Int || value->type->scalar == ScalarKind::LiteralInt;
    const ir::Type* type = ir::scalarOrVectorType(isSigned ? ScalarKind::Int : ScalarKind::UInt, size);
    if (value->type->isNumeric() && value->type->components() > size)
      return cx.fail(value->range, LongSubscript, texture->type, size, value->type);
    if (followsDxc(cx) && value->type->isScalar() && size > 1)
      return cx.fail(value->range, ScalarSubscript, texture->type, size);
    return convert(cx, isArithmetic(value->type) ? coerce(cx, value, type->scalar) : value, type);
  };
  ir::Builder build = cx.at(where);
  position = integers(position, object.coordinates());
  selected = selected ? integers(selected, 1) : build.i32(0);
  if (isError(position) || isError(selected)) return build.error();
  // The source names the level or sample first, and the tree last.
  if (!ir::literalValue(selected) && (ir::hasSideEffects(selected) || ir::hasSideEffects(position))) {
    ir::Block before;
    ir::Variable* early = cx.module.addVariable("selected", selected->type, ir::Storage::Static, where);
    early->generated = true;
    before.push_back(build.store(build.use(early), selected));
    position = build.sequence(std::move(before), position);
    selected = build.use(early);
  }
  return build.make(ir::ExprKind::Texel, texture->type->element,
                    {texture, position, hasMips(object) ? selected : build.absent(),
                     object.multisampled ? selected : build.absent()});
}

}  // namespace hlsl2x::sema
