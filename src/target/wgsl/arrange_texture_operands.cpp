#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "lower/textures/second_axis.h"
#include "target/wgsl/passes.h"

namespace hlsl2x::wgsl {
namespace {

using namespace ir;

bool isZero(const Expr* value) {
  const std::optional<Constant> known = evaluate(value);
  return known && llvm::all_of(*known, [](Scalar each) { return each.bits == 0; });
}

class TextureArranger {
 public:
  explicit TextureArranger(Program& program) : program_(program), b_(program.module) {}

  void run() {
    forEachExpr(program_.module, [&](Expr*& expr) {
      if (expr->is(Intrinsic::TextureSize))
        expr = arrangeSize(expr);
      else if (expr->is(kTextureFamilies))
        expr = arrange(expr);
    });
    for (const auto& [texture, sampler] : sampled_)
      if (!canBeFiltered(*texture) || isMarked(*sampler)) program_.uses[sampler].unfiltered = true;
    for (const auto& [texture, sampler] : sampled_)
      if (!program_.uses[sampler].unfiltered) program_.uses[texture].filtered = true;
  }

 private:
  static const Object& textureOf(const Expr* use) { return use->operand(0)->type->object; }
  Expr* take(Expr* use, Tex which) { return std::exchange(use->operand(which), b_.absent()); }

  bool isMarked(const Variable& resource) const {
    return llvm::any_of(program_.context.options.webGpu.unfilterable,
                        [&](const std::string& name) { return Program::isNamed(resource, name); });
  }

  bool canBeFiltered(const Variable& texture) const {
    return !texture.type->object.depth && isFloat(texelKind(texture.type)) && !isMarked(texture);
  }

  Expr* arrangeSize(Expr* size) {
    const Object& texture = textureOf(size);
    b_.at(size);
    Expr* asked = texture.dimension == Dimension::Texture1D ? lower::withoutSecondAxis(b_, size) : size;
    // These have one level.
    if (texture.writable() || texture.multisampled) size->operands = size->operands.take_front(1);
    if (!texture.arrayed) return asked;
    Expr* layers = b_.intrinsic(Intrinsic::TextureSize, uintType(), b_.clone(size->operand(0)));
    Expr* plane = b_.intrinsic(Intrinsic::TextureSize, vectorType(ScalarKind::UInt, 2), size->operands);
    *size = *b_.construct(size->type, {plane, layers});
    return asked;
  }

  Expr* arrange(Expr* use) {
    b_.at(use);
    check(*use);
    take(use, Tex::MinLod);
    if (textureOf(use).dimension == Dimension::Texture1D) lower::addSecondAxis(b_, use);
    if (use->is(Family::Sampling) && !use->given(Tex::Compare))
      sampled_.emplace_back(use->operand(Tex::Texture)->variable, use->operand(Tex::Sampler)->variable);
    if (use->is(Intrinsic::SampleExplicit) && !use->given(Tex::GradientX) && !use->given(Tex::Level))
      use->operand(Tex::Level) = b_.f32(0);
    if (use->given(Tex::Compare)) {
      take(use, Tex::Level);
      take(use, Tex::Component);
    }

    Block setup;
    if (textureOf(use).arrayed) splitLayer(use, setup);
    if (use->given(Tex::Offset)) arrangeOffset(use);
    Expr* result = textureOf(use).depth && !use->given(Tex::Compare) ? widenDepth(use) : use;
    if (use->given(Tex::Status)) result = lower::withStatusMapped(b_, *use, result);
    return b_.sequence(std::move(setup), result);
  }

  void check(const Expr& use) const {
    const auto refuse = [&](const llvm::Twine& what) { program_.refuse(use.range, what); };
    if (!use.is(Family::Sampling) && !use.is(Intrinsic::TexelLoad) && !use.is(Intrinsic::TexelStore))
      refuse("'" + llvm::Twine(infoOf(use.intrinsic).name) + "'");
    if (use.is(Intrinsic::Sample) && program_.entry.stage != Stage::Pixel)
      refuse("derivatives outside pixel shaders; give this sampling a level or gradients");
    if (use.given(Tex::MinLod) && !isZero(use.operand(Tex::MinLod))) refuse("clamp on the level of detail");
    if (use.is(Family::Sampling) && !use.is(Intrinsic::Gather) && !isFloat(texelKind(use.operand(0)->type)))
      refuse("sampling of integer textures");
    if (!textureOf(&use).depth) return;
    if (use.given(Tex::Bias) || use.given(Tex::GradientX)) refuse("bias or gradients for a texture that is compared");
    if (!use.given(Tex::Compare)) return;
    if (use.given(Tex::Level) && !isZero(use.operand(Tex::Level))) refuse("comparison at a level other than 0");
    if (use.given(Tex::Component) && !isZero(use.operand(Tex::Component))) refuse("comparison of a channel but red");
  }

  void splitLayer(Expr* use, Block& setup) {
    Expr*& coordinate = use->operand(Tex::Coordinate);
    const bool isOrdered = llvm::any_of(use->operands, hasSideEffects);
    Expr* whole = isOrdered ? b_.save(setup, coordinate) : b_.reusable(setup, coordinate);
    const unsigned axes = whole->type->columns - 1;
    Expr* layer = b_.part(b_.clone(whole), axes);
    if (isFloat(layer->type->scalar)) layer = b_.convert(b_.intrinsic(Intrinsic::Round, layer->type, layer), intType());
    use->operand(kLayer) = layer;
    coordinate = b_.slice(whole, 0, axes);
  }

  /// Any other offset is added to the coordinate, which needs the size of the one level that is read.
  void arrangeOffset(Expr* use) {
    Expr*& offset = use->operand(Tex::Offset);
    const std::optional<Constant> known = evaluate(offset);
    if (known && llvm::all_of(*known, [](Scalar each) { return each.asInt() >= -8 && each.asInt() <= 7; })) {
      offset = b_.constant(offset->type, *known);
      return;
    }
    const bool readsOneLevel = use->is(Intrinsic::SampleExplicit) && !use->given(Tex::GradientX) &&
                               (!use->given(Tex::Level) || isZero(use->operand(Tex::Level)));
    if (!use->is(Intrinsic::Gather) && !readsOneLevel)
      program_.refuse(offset->range, "offsets but constants from -8 to 7, except at level 0");
    Expr*& coordinate = use->operand(Tex::Coordinate);
    Expr* size = b_.intrinsic(Intrinsic::TextureSize, withScalar(coordinate->type, ScalarKind::UInt),
                              b_.clone(use->operand(Tex::Texture)));
    Expr* step = b_.binary(BinaryOp::Divide, b_.convert(take(use, Tex::Offset), coordinate->type),
                           b_.convert(size, coordinate->type));
    coordinate = b_.binary(BinaryOp::Add, coordinate, step);
  }

  /// A depth texture has only red, and takes a whole level.
  Expr* widenDepth(Expr* use) {
    const Type* type = use->type;
    if (use->is(Intrinsic::Gather)) {
      const uint64_t channel = take(use, Tex::Component)->value.bits;
      return channel == 0 ? use : b_.binary(BinaryOp::Comma, use, b_.number(type, channel == 3 ? 1 : 0));
    }
    if (Expr*& level = use->operand(Tex::Level); use->is(Intrinsic::SampleExplicit))
      level = b_.convert(b_.intrinsic(Intrinsic::Round, level->type, level), intType());
    use->type = floatType();
    return b_.construct(type, {use, b_.f32(0), b_.f32(0), b_.f32(1)});
  }

  Program& program_;
  Builder b_;
  std::vector<std::pair<const Variable*, const Variable*>> sampled_;  ///< Textures with their samplers.
};

}  // namespace

void arrangeTextureOperands(lower::Context& context, Program& program) {
  if (context.module.hasObjectType(ObjectKind::Texture)) TextureArranger(program).run();
}

}  // namespace hlsl2x::wgsl
