#include "lower/textures/lower_texels.h"

#include <llvm/ADT/DenseSet.h>

#include "ir/fold.h"
#include "ir/footprint.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "lower/expressions/expand_aggregates.h"
#include "lower/rewrites.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(AtomicOnTexelPart, "atomic-destination",
             "an atomic operation needs a whole texel of one component, not a part of '{0}'");
HLSL2X_ERROR(GatherOfDoubles, "gather-doubles", "a gather reads 32 bits of each texel, so it cannot read a '{0}'");

bool holdsDoubles(const Type* type) { return type->isNumeric() && type->scalar == ScalarKind::Double; }

/// The source's view of the four components that a target reads.
Expr* fromComponents(Builder& b, Expr* components, const Type* type) {
  if (holdsDoubles(type) && components->type->scalar == ScalarKind::UInt) {
    Block setup;
    Expr* words = b.save(setup, components);
    const auto every = [&](uint8_t first) {
      const uint8_t picked[] = {first, static_cast<uint8_t>(first + 2)};
      return b.swizzle(b.clone(words), llvm::ArrayRef(picked).take_front(type->columns));
    };
    return b.sequence(std::move(setup), b.intrinsic(Intrinsic::MakeDouble, type, {every(0), every(1)}));
  }
  return b.convert(components, type);
}

Expr* doublesToWords(Builder& b, Expr* value) {
  Block setup;
  const Type* halves = withScalar(value->type, ScalarKind::UInt);
  Variable* low = b.local(setup, "low", halves);
  Variable* high = b.local(setup, "high", halves);
  setup.push_back(b.run(b.intrinsic(Intrinsic::SplitDouble, voidType(), {value, b.use(low), b.use(high)})));
  Expr* words = b.constructEach(vectorType(ScalarKind::UInt, 4), [&](unsigned index) {
    return b.part(b.use(index % 2 == 0 ? low : high), index / 2 % halves->columns);
  });
  return b.sequence(std::move(setup), words);
}

Expr* toComponents(Builder& b, Expr* value, const Type* texture) {
  if (holdsDoubles(value->type)) return doublesToWords(b, value);
  const ScalarKind kind = texelKind(texture);
  const unsigned count = leafCount(value->type);
  value = b.convert(value, scalarOrVectorType(kind, count));
  llvm::SmallVector<uint8_t, 4> padded;
  for (unsigned index = 0; index < 4; ++index) padded.push_back(std::min(index, count - 1));
  return b.swizzle(value, padded);
}

/// Direct3D takes each component from the footprint at its own offset. Other APIs take one corner of each.
Expr* gatherFourTimes(Builder& b, Expr* gather) {
  Block setup;
  Expr* status = gather->given(Tex::Status);
  gather->operand(Tex::Status) = b.absent();
  for (Expr*& operand : gather->operands) {
    const std::optional<Constant> value = operand->type->isNumeric() ? evaluate(operand) : std::nullopt;
    operand = value ? b.constant(operand->type, *value) : b.save(setup, operand);
  }
  ExprList offsets;
  for (const Tex which : {Tex::Offset, Tex::Offset1, Tex::Offset2, Tex::Offset3})
    offsets.push_back(std::exchange(gather->operand(which), b.absent()));

  Variable* mapped = status ? b.local(setup, "mapped", uintType()) : nullptr;
  Expr* texel = b.constructEach(gather->type, [&](unsigned component) {
    Expr* single = b.clone(gather);
    single->operand(Tex::Offset) = offsets[component];
    if (!status) return b.part(single, component);
    single->operand(Tex::Status) = b.use(mapped);
    Expr* part = b.save(setup, b.part(single, component));
    setup.push_back(b.run(b.assign(b.clone(status), b.use(mapped), component == 0 ? BinaryOp::None : BinaryOp::And)));
    return part;
  });
  return b.sequence(std::move(setup), texel);
}

class TexelLowering {
 public:
  TexelLowering(Context& context, const TexelOptions& options)
      : context_(context), options_(options), b_(context.module) {}

  void lower(Function& function) {
    bool usesTextures = false;
    forEachExprWithUse(function.body, [&](Expr*& expr, bool used) {
      usesTextures |= expr->type->is(ObjectKind::Texture);
      if (expr->is(ExprKind::Intrinsic) && isAtomic(expr->intrinsic)) keepDestination(expr->operand(0));
      if (expr->is(ExprKind::Assign) || isIncrement(expr)) lowerWrite(expr, used);
    });
    if (!usesTextures) return;

    flattens_ = false;
    forEachExpr(function.body, [&](Expr*& expr) {
      if (expr->is(ExprKind::Texel) && !atomicTexels_.contains(expr))
        expr = access(Intrinsic::TexelLoad, expr, nullptr);
      if (expr->is(ExprKind::Intrinsic) && takesTexOperands(expr->intrinsic)) widen(expr);
      // A swizzle of the components that were just picked.
      if (expr->is(ExprKind::Swizzle) && expr->operand(0)->is(ExprKind::Swizzle))
        expr = b_.at(expr).swizzle(expr->operand(0), llvm::ArrayRef(expr->components).take_front(expr->type->columns));
    });
    if (flattens_) expandAggregatesIn(context_.module, function);
  }

 private:
  void keepDestination(const Expr* destination) {
    if (destination->is(ExprKind::Texel))
      atomicTexels_.insert(destination);
    else if (addressSpaceOf(destination) == AddressSpace::Texture)
      context_.diagnostics.report(destination->range, AtomicOnTexelPart, accessedBuffer(destination)->type->element);
  }

  void lowerWrite(Expr*& write, bool used) {
    Expr* texel = findAccess(write->operand(0), ExprKind::Texel);
    if (texel == nullptr) return;
    const bool plain = write->is(ExprKind::Assign) && write->binary == BinaryOp::None && write->operand(0) == texel;
    // A store evaluates its coordinate first, and an assignment its value.
    if (plain && !used && !hasSideEffects(texel) &&
        (!hasSideEffects(write->operand(1)) || !dependsOnValue(texel, write->operand(1)))) {
      write = access(Intrinsic::TexelStore, texel, write->operand(1));
      return;
    }
    write = storeThrough(b_, write, texel, used,
                         [&](Expr* place, Expr* value) { return access(Intrinsic::TexelStore, place, value); });
  }

  bool dependsOnValue(const Expr* texel, const Expr* value) {
    Footprint position;
    for (const Expr* operand : texel->operands) position |= footprints_.of(operand);
    return position.conflictsWith(footprints_.of(value));
  }

  Expr* access(Intrinsic operation, Expr* texel, Expr* value) {
    const Object& texture = texel->operand(0)->type->object;
    const bool hasLevels = !texture.writable() && !texture.multisampled && texture.dimension != Dimension::Buffer;
    b_.at(texel);
    Expr* level = texel->given(2) != nullptr ? texel->operand(2) : hasLevels ? b_.i32(0) : nullptr;
    Expr* sample = texel->given(3) != nullptr ? texel->operand(3) : texture.multisampled ? b_.i32(0) : nullptr;
    Expr* use = b_.textureOperation(operation, value != nullptr ? voidType() : texel->type,
                                    {{Tex::Texture, texel->operand(0)},
                                     {Tex::Coordinate, texel->operand(1)},
                                     {Tex::Level, level},
                                     {Tex::SampleIndex, sample},
                                     {Tex::Value, value}});
    use->minPrecision = value == nullptr && texel->minPrecision;
    return use;
  }

  void widen(Expr*& operation) {
    const Type* texture = operation->operand(Tex::Texture)->type;
    const Type* declared = operation->type;
    b_.at(operation);
    flattens_ |= texture->element != nullptr && !texture->element->isScalar() && !texture->element->isVector();
    if (operation->is(Intrinsic::TexelStore)) {
      Expr*& value = operation->operand(Tex::Value);
      value = toComponents(b_, value, texture);
      return;
    }
    if (operation->is(Family::TexelOther)) return;
    if (operation->is(Intrinsic::Gather) && holdsDoubles(declared))
      context_.diagnostics.fatal(operation->range, GatherOfDoubles, describe(texture));
    if (operation->is(Intrinsic::TexelLoad)) addOffsetToCoordinate(operation);
    const bool compares = operation->given(Tex::Compare) != nullptr;
    operation->type = compares && !operation->is(Intrinsic::Gather)
                          ? floatType()
                          : vectorType(compares ? ScalarKind::Float : texelKind(texture), 4);
    if (options_.spellsOutOffsets && operation->given(Tex::Offset1)) operation = gatherFourTimes(b_, operation);
    operation = fromComponents(b_, operation, declared);
  }

  /// Not even Direct3D takes a load's offset unless it is a constant, but any can be added to its coordinate.
  void addOffsetToCoordinate(Expr* load) {
    Expr* offset = load->given(Tex::Offset);
    if (offset == nullptr || (!options_.spellsOutOffsets && evaluate(offset))) return;
    load->operand(Tex::Offset) = b_.absent();
    if (literalValue(offset) == Scalar{0}) return;
    Expr*& coordinate = load->operand(Tex::Coordinate);
    offset = b_.convert(offset, coordinate->type->scalar);
    if (offset->type != coordinate->type)
      offset = b_.construct(coordinate->type, {offset, b_.zero(scalarType(offset->type->scalar))});
    coordinate = b_.binary(BinaryOp::Add, coordinate, offset);
  }

  Context& context_;
  const TexelOptions& options_;
  Builder b_;
  Footprints footprints_;
  llvm::DenseSet<const Expr*> atomicTexels_;
  bool flattens_ = false;
};

}  // namespace

void lowerTexels(Context& context, const TexelOptions& options) {
  if (!context.module.hasObjectType(ObjectKind::Texture)) return;
  TexelLowering lowering(context, options);
  for (Function* function : context.module.functions) lowering.lower(*function);
}

}  // namespace hlsl2x::lower
