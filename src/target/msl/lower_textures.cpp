#include <cmath>

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/textures/second_axis.h"
#include "target/msl/passes.h"

namespace hlsl2x::msl {
namespace {

using ir::BinaryOp;
using ir::Dimension;
using ir::Expr;
using ir::ExprKind;
using ir::Intrinsic;
using ir::ScalarKind;
using ir::Tex;

bool isZero(const Expr* expr) { return expr->is(ExprKind::Zero) || ir::literalValue(expr) == ir::Scalar{0}; }

bool isSmallOffset(const Expr* offset) {
  const std::optional<ir::Constant> value = ir::evaluate(offset);
  return value && llvm::all_of(*value, [](ir::Scalar each) { return llvm::isInt<4>(each.asInt()); });
}

bool readsOneDepth(const Expr* expr) {
  return (expr->is(Intrinsic::Sample) || expr->is(Intrinsic::SampleExplicit) || expr->is(Intrinsic::TexelLoad)) &&
         expr->operand(Tex::Texture)->type->object.depth && !expr->given(Tex::Compare);
}

class TextureLowering {
 public:
  explicit TextureLowering(Program& program) : program_(program), build_(program.context.module) {}

  void lower(Expr*& expr) {
    if (expr->is(ExprKind::Swizzle) && expr->operand(0) == lastDepth_ &&
        expr->components == decltype(expr->components){}) {
      expr = build_.splat(lastDepth_->operand(0), expr->type);
      return;
    }
    if (!expr->is(ExprKind::Intrinsic)) return;
    build_.at(expr);
    // Metal's 1D textures have one level, but say that they have none.
    if (expr->is(Intrinsic::TextureLevels) && dimensionOf(expr->operand(0)->type->object) == Dimension::Texture1D)
      expr = build_.u32(1);
    if (ir::isAtomic(expr->intrinsic) && expr->operand(0)->is(ExprKind::Texel))
      lowerAtomicTexel(*expr->operand(0));
    else if (expr->is(Intrinsic::TextureSize))
      lowerSizeQuery(*expr);
    else if (ir::takesTexOperands(expr->intrinsic))
      expr = lowerOperation(expr);
    if (!before_.empty()) expr = build_.sequence(std::exchange(before_, {}), expr);
  }

 private:
  void drop(Expr* use, Tex which) {
    Expr* operand = std::exchange(use->operand(which), build_.absent());
    if (ir::hasSideEffects(operand)) before_.push_back(build_.run(operand));
  }

  Expr* toUnsigned(Expr* value) { return build_.convert(msl::toUnsigned(build_, value), ScalarKind::UInt); }

  /// Takes the last component off a coordinate.
  Expr* takeLayer(Expr*& coordinate) {
    const unsigned axes = coordinate->type->columns - 1;
    if (coordinate->is(ExprKind::Construct) && coordinate->operands.back()->type->isScalar()) {
      const llvm::ArrayRef<Expr*> parts = coordinate->operands;
      coordinate = build_.construct(ir::scalarOrVectorType(coordinate->type->scalar, axes), parts.drop_back());
      return parts.back();
    }
    Expr* whole = build_.reusable(before_, coordinate);
    coordinate = build_.slice(build_.clone(whole), 0, axes);
    return build_.part(whole, axes);
  }

  /// Direct3D rounds a layer to the nearest, and clamps it. Metal clamps it only from above.
  Expr* roundedLayer(Expr* layer) {
    if (layer->is(ExprKind::Convert) && layer->operand(0)->type->scalar == ScalarKind::UInt) return layer->operand(0);
    if (const std::optional<ir::Scalar> value = ir::literalValue(layer))
      return build_.convert(build_.f32(std::max(0.0, std::nearbyint(value->asFloat()))), ScalarKind::UInt);
    Expr* clamped = build_.intrinsic(Intrinsic::Max, layer->type, {layer, build_.number(layer->type, 0)});
    return build_.convert(build_.intrinsic(Intrinsic::Round, layer->type, clamped), ScalarKind::UInt);
  }

  void lowerAtomicTexel(Expr& texel) {
    program_.textureUses[ir::rootVariable(&texel)] = {.read = true, .written = true};
    if (texel.operand(0)->type->object.arrayed) texel.operand(2) = toUnsigned(takeLayer(texel.operand(1)));
    texel.operand(1) = toUnsigned(texel.operand(1));
  }

  /// Metal has a function for each axis, so the operands are printed several times.
  void lowerSizeQuery(Expr& query) {
    query.operand(0) = build_.pinPlace(before_, query.operand(0));
    query.operand(1) = build_.reusable(before_, query.operand(1));
  }

  Expr* lowerOperation(Expr* use) {
    const ir::Object& texture = use->operand(Tex::Texture)->type->object;
    TextureUse& access = program_.textureUses[ir::rootVariable(use->operand(Tex::Texture))];
    (use->is(Intrinsic::TexelStore) ? access.written : access.read) = true;
    if (isZero(use->operand(Tex::Offset))) drop(use, Tex::Offset);

    const bool isLine = dimensionOf(texture) == Dimension::Texture1D;
    if ((isLine || texture.dimension == Dimension::Buffer || texture.multisampled) && use->given(Tex::Status))
      before_.push_back(build_.store(std::exchange(use->operand(Tex::Status), build_.absent()), build_.u32(1)));
    // Metal's 1D textures have one level.
    Expr* missingLevel = nullptr;
    if (isLine && use->is(Intrinsic::TexelLoad) && use->given(Tex::Level) && !isZero(use->operand(Tex::Level)))
      missingLevel = build_.convert(std::exchange(use->operand(Tex::Level), build_.absent()), ir::boolType());
    for (const Tex which : {Tex::Bias, Tex::Level, Tex::GradientX, Tex::GradientY, Tex::MinLod})
      if (isLine) drop(use, which);

    if (use->is(Intrinsic::TexelLoad) || use->is(Intrinsic::TexelStore))
      lowerTexelOperands(use, texture);
    else if (!use->is(Intrinsic::CalculateLod) && !use->is(Intrinsic::CalculateLodUnclamped))
      lowerSamplingOperands(use, texture);
    else if (isLine)
      return build_.f32(0);
    if (missingLevel != nullptr) {
      Expr*& texel = use->operand(Tex::Coordinate);
      texel = build_.intrinsic(Intrinsic::Select, texel->type, {missingLevel, build_.u32(UINT32_MAX), texel});
    }
    if (dimensionOf(texture) != texture.dimension) lower::addSecondAxis(build_, use);
    return texture.depth ? widenDepth(use) : use;
  }

  void lowerTexelOperands(Expr* use, const ir::Object& texture) {
    Expr*& coordinate = use->operand(Tex::Coordinate);
    if (texture.arrayed) use->operand(kLayer) = toUnsigned(takeLayer(coordinate));
    coordinate = toUnsigned(coordinate);
    if (isZero(use->operand(Tex::Level))) drop(use, Tex::Level);
    for (const Tex which : {Tex::Level, Tex::SampleIndex})
      if (Expr* index = use->given(which)) use->operand(which) = toUnsigned(index);
  }

  void lowerSamplingOperands(Expr* use, const ir::Object& texture) {
    Expr*& coordinate = use->operand(Tex::Coordinate);
    if (texture.arrayed) use->operand(kLayer) = roundedLayer(takeLayer(coordinate));
    if (use->given(Tex::Level) && use->given(Tex::MinLod)) {
      Expr* least = std::exchange(use->operand(Tex::MinLod), build_.absent());
      use->operand(Tex::Level) = build_.intrinsic(Intrinsic::Max, least->type, {use->operand(Tex::Level), least});
    }
    if (texture.dimension == Dimension::Cube && use->given(Tex::GradientX)) {
      // The printer works out the level from these, and so names them twice.
      use->operand(Tex::Texture) = build_.pinPlace(before_, use->operand(Tex::Texture));
      coordinate = build_.reusable(before_, coordinate);
    }
    // A 1D texture is sampled without an offset, and Direct3D's gathers reach further than Metal's.
    const Expr* offset = use->given(Tex::Offset);
    const bool isLine = dimensionOf(texture) == Dimension::Texture1D;
    if (offset != nullptr && (isLine || (use->is(Intrinsic::Gather) && !isSmallOffset(offset))))
      addOffset(use, texture);
  }

  void addOffset(Expr* use, const ir::Object& texture) {
    Expr*& coordinate = use->operand(Tex::Coordinate);
    Expr* handle = use->operand(Tex::Texture) = build_.pinPlace(before_, use->operand(Tex::Texture));
    const ir::Type* sizeType = ir::scalarOrVectorType(ScalarKind::UInt, texture.coordinates());
    Expr* size = build_.intrinsic(Intrinsic::TextureSize, sizeType, {build_.clone(handle), build_.absent()});
    Expr* offset = build_.convert(std::exchange(use->operand(Tex::Offset), build_.absent()), coordinate->type);
    Expr* shift = build_.binary(BinaryOp::Divide, offset, build_.convert(size, coordinate->type));
    coordinate = build_.binary(BinaryOp::Add, coordinate, shift);
  }

  /// Direct3D reads a depth as (depth, 0, 0, 1).
  Expr* widenDepth(Expr* use) {
    const ir::Type* texel = use->type;
    if (use->is(Intrinsic::Gather) && !isZero(use->operand(Tex::Component))) {
      const bool isAlpha = ir::literalValue(use->operand(Tex::Component))->asInt() == 3;
      use->operand(Tex::Component) = build_.u32(0);
      if (use->given(Tex::Compare))
        program_.refuse(use->range, "comparison of any channel but red");
      else if (ir::hasSideEffects(use))
        before_.push_back(build_.run(use));
      return build_.number(texel, isAlpha ? 1 : 0);
    }
    if (!readsOneDepth(use)) return use;
    use->type = ir::floatType();
    return lastDepth_ = build_.construct(texel, {use, build_.f32(0), build_.f32(0), build_.f32(1)});
  }

  Program& program_;
  ir::Builder build_;
  ir::Block before_;           ///< What must run before the operation that is being lowered.
  Expr* lastDepth_ = nullptr;  ///< Its parent is visited next, and usually takes only the depth.
};

}  // namespace

void lowerTextures(lower::Context& context, Program& program) {
  const auto isTexture = [](const ir::Variable* resource) {
    return resource->type->withoutArrays()->is(ir::ObjectKind::Texture);
  };
  if (llvm::none_of(program.bound, isTexture)) return;
  TextureLowering lowering(program);
  ir::forEachExpr(context.module, [&](Expr*& expr) { lowering.lower(expr); });
}

}  // namespace hlsl2x::msl
