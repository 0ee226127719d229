#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/fold.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/rewrites.h"
#include "lower/textures/second_axis.h"
#include "target/glsl/passes.h"

namespace hlsl2x::glsl {
namespace {

using namespace ir;

const Object& textureOf(const Expr* use) { return use->operand(0)->type->object; }

class TextureLegaliser {
 public:
  TextureLegaliser(Module& module, const Dialect& dialect) : b_(module), dialect_(dialect) {}

  Expr* legalise(Expr* use) {
    b_.at(use);
    const bool isTexel = use->is(ExprKind::Texel);
    const bool widens = dialect_.isEs() && textureOf(use).dimension == Dimension::Texture1D;
    if (use->is(Intrinsic::TextureSize)) return widens ? lower::withoutSecondAxis(b_, use) : use;
    if (widens) lower::addSecondAxis(b_, use);
    if (isTexel) return use;

    if (use->is(Intrinsic::SampleExplicit) && !use->given(Tex::Level) && !use->given(Tex::GradientX))
      use->operand(Tex::Level) = b_.f32(0);
    return finish(use);
  }

 private:
  Expr* finish(Expr* use) {
    Block setup;
    const Dimension dimension = textureOf(use).dimension;
    if (Expr* status = use->given(Tex::Status)) {
      if (dialect_.allows(Feature::Sparse) && dimension != Dimension::Buffer && dimension != Dimension::Texture1D) {
        Expr* texel = b_.save(setup, use);
        return b_.sequence(std::move(setup), texel);
      }
      // Only a sparse texture has texels that are not mapped.
      use->operand(Tex::Status) = b_.absent();
      Expr* texel = b_.save(setup, finish(use));
      setup.push_back(b_.store(status, b_.u32(1)));
      return b_.sequence(std::move(setup), texel);
    }
    if (!use->is(Intrinsic::Gather) || dimension == Dimension::Cube) return use;
    // The printer refuses it.
    if (use->given(Tex::Compare) && use->operand(Tex::Component)->value.bits != 0) return use;
    const bool hasVariableOffset = use->given(Tex::Offset) && !evaluate(use->operand(Tex::Offset));
    if (!dialect_.has(hasVariableOffset ? Feature::GatherOffsets : Feature::Gather)) return gatherBySampling(use);
    if (use->given(Tex::Offset) && !hasVariableOffset)
      use->operand(Tex::Offset) = b_.constant(use->operand(Tex::Offset)->type, *evaluate(use->operand(Tex::Offset)));
    return use;
  }

  Expr* take(Expr* use, Tex which) { return std::exchange(use->operand(which), b_.absent()); }

  /// Samples the centres of the four texels, which keeps the sampler's wrapping and makes its filter moot.
  Expr* gatherBySampling(Expr* gather) {
    Block setup;
    const unsigned channel = take(gather, Tex::Component)->value.bits;
    lower::makeReusable(b_, setup, gather->operands);
    const Type* float2 = vectorType(ScalarKind::Float, 2);
    Expr* coordinate = take(gather, Tex::Coordinate);
    Expr* offset = take(gather, Tex::Offset);

    const Type* sizeType = withScalar(coordinate->type, ScalarKind::UInt);
    Expr* query = b_.intrinsic(Intrinsic::TextureSize, sizeType, {b_.clone(gather->operand(0)), b_.u32(0)});
    Variable* size = b_.local(setup, "size", float2, b_.convert(query, float2));
    Expr* scaled = b_.binary(BinaryOp::Multiply, b_.slice(b_.clone(coordinate), 0, 2), b_.use(size));
    Expr* first = b_.intrinsic(Intrinsic::Floor, float2, b_.binary(BinaryOp::Subtract, scaled, b_.f32(0.5)));
    if (!offset->is(ExprKind::Absent)) first = b_.binary(BinaryOp::Add, first, b_.convert(offset, float2));
    Variable* corner = b_.local(setup, "corner", float2, first);

    Expr* texel = b_.constructEach(gather->type, [&](unsigned component) {
      static constexpr double kCentres[4][2] = {{0.5, 1.5}, {1.5, 1.5}, {1.5, 0.5}, {0.5, 0.5}};
      Expr* step = b_.construct(float2, {b_.f32(kCentres[component][0]), b_.f32(kCentres[component][1])});
      Expr* centre = b_.binary(BinaryOp::Divide, b_.binary(BinaryOp::Add, b_.use(corner), step), b_.use(size));
      Expr* sample = b_.clone(gather);
      sample->intrinsic = Intrinsic::SampleExplicit;
      sample->operand(Tex::Level) = b_.f32(0);
      sample->operand(Tex::Coordinate) =
          textureOf(gather).arrayed ? b_.construct(coordinate->type, {centre, b_.part(b_.clone(coordinate), 2)})
                                    : centre;
      if (sample->given(Tex::Compare)) sample->type = floatType();
      return b_.part(sample, channel);
    });
    return b_.sequence(std::move(setup), texel);
  }

  Builder b_;
  const Dialect& dialect_;
};

/// GetDimensions must be given a variable for the number of levels or samples, which few shaders go on to read.
void dropUnreadCounts(Module& module) {
  if (!module.hasIntrinsic(Intrinsic::TextureLevels) && !module.hasIntrinsic(Intrinsic::TextureSamples)) return;
  std::vector<Stmt*> stores;
  for (const Function* function : module.functions)
    forEachStmt(function->body, [&](Stmt& stmt) {
      if (!stmt.is(StmtKind::Expr) || !stmt.expr->is(ExprKind::Assign)) return;
      const Expr* value = stmt.expr->operand(1);
      while (value->is(ExprKind::Convert)) value = value->operand(0);
      if (value->is(Intrinsic::TextureLevels) || value->is(Intrinsic::TextureSamples)) stores.push_back(&stmt);
    });
  if (stores.empty()) return;

  std::vector<unsigned> otherUses(module.variableCount());
  forEachExpr(module, [&](Expr*& expr) {
    if (expr->is(ExprKind::Variable)) ++otherUses[expr->variable->id];
  });
  std::erase_if(stores, [](const Stmt* store) {
    return !store->expr->operand(0)->is(ExprKind::Variable) ||
           store->expr->operand(0)->variable->storage != Storage::Local;
  });
  for (const Stmt* store : stores) --otherUses[store->expr->operand(0)->variable->id];
  for (Stmt* store : stores)
    if (otherUses[store->expr->operand(0)->variable->id] == 0) store->expr = Builder(module).sequence({}, nullptr);
}

}  // namespace

void legaliseTextures(lower::Context& context, const Dialect& dialect) {
  if (!context.module.hasObjectType(ObjectKind::Texture)) return;
  if (!dialect.has(Feature::QuerySamples)) dropUnreadCounts(context.module);
  TextureLegaliser legaliser(context.module, dialect);
  forEachExpr(context.module, [&](Expr*& expr) {
    if (expr->is(ExprKind::Texel) || expr->is(Intrinsic::TextureSize) ||
        (expr->is(ExprKind::Intrinsic) && takesTexOperands(expr->intrinsic)))
      expr = legaliser.legalise(expr);
  });
}

}  // namespace hlsl2x::glsl
