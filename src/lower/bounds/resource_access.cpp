#include "lower/bounds/resource_access.h"

#include <llvm/ADT/STLExtras.h>

#include "ir/fold.h"
#include "ir/queries.h"
#include "lower/buffers/buffer_elements.h"
#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;
using Role = ResourceAccess::Role;

bool isZero(const Expr* value) {
  const std::optional<Constant> known = evaluate(value);
  return known && llvm::all_of(*known, [](Scalar each) { return each.bits == 0; });
}

void addResource(ResourceAccess& access, Expr* resource) {
  HLSL2X_ENSURE_STACK(addResource(access, resource));
  if (resource->is(ExprKind::Index)) {
    addResource(access, resource->operand(0));
    access.operands.push_back({&resource->operand(1), Role::Resource, "which"});
  }
  access.resource = resource;
}

/// Direct3D defines no access past a root constant, which a push constant or a shader record stands for.
bool hasCheckedArrays(const Expr* buffer, const BoundsOptions& options) {
  if (!options.constants ||
      (!buffer->type->is(ObjectKind::ConstantBuffer) && !buffer->type->is(ObjectKind::TextureBuffer)))
    return false;
  const ResourceRole role = rootVariable(buffer)->binding->role;
  return role != ResourceRole::PushConstant && role != ResourceRole::ShaderRecord;
}

bool mayMissElement(const Expr* element, const BoundsOptions& options) {
  if (!options.buffers) return false;
  return options.testsElements ? options.testsElements(*rootVariable(element)) : !isZero(element->operand(1));
}

/// The operands of the several nodes that name a texel. Those that the node lacks are null.
struct TexelPosition {
  Expr** coordinate = nullptr;
  Expr** level = nullptr;
  Expr** sample = nullptr;

  explicit TexelPosition(Expr* use) {
    const auto slot = [&](auto which) { return use->given(which) ? &use->operand(which) : nullptr; };
    if (use->is(Intrinsic::TextureSize)) {
      level = use->operands.size() > 1 ? slot(1U) : nullptr;
    } else if (use->is(ExprKind::Texel)) {
      coordinate = slot(1U);
      sample = slot(3U);
    } else {
      coordinate = slot(Tex::Coordinate);
      level = slot(Tex::Level);
      sample = slot(Tex::SampleIndex);
    }
  }
};

class TestBuilder {
 public:
  TestBuilder(Builder& b, const ResourceAccess& access, const BoundsOptions& options)
      : b_(b), access_(access), options_(options) {}

  Expr* build() {
    for (Expr* node : access_.tested) {
      if (isElement(node))
        testElement(node);
      else if (node->is(ExprKind::Index))
        testIndex(node->operand(1), node->operand(0)->type->length);
      else
        testTexel(TexelPosition(node));
    }
    return test_;
  }

 private:
  void add(Expr* test) { test_ = test_ != nullptr ? b_.binary(BinaryOp::And, test_, test) : test; }

  /// A negative number becomes one that is past every end.
  Expr* asUnsigned(const Expr* position) {
    const bool wasUnsigned = position->is(ExprKind::Convert) && position->operand(0)->type->scalar == ScalarKind::UInt;
    return b_.convert(b_.clone(wasUnsigned ? position->operand(0) : position), ScalarKind::UInt);
  }

  void addBelow(const Expr* position, Expr* end) {
    Expr* below = b_.binary(BinaryOp::Less, asUnsigned(position), end);
    add(below->type->isScalar() ? below : b_.intrinsic(Intrinsic::All, boolType(), below));
  }

  Expr* countOf(Intrinsic query) { return b_.intrinsic(query, uintType(), b_.clone(access_.resource)); }

  bool isTested(Expr** slot) const {
    return llvm::any_of(access_.operands,
                        [&](const auto& each) { return each.slot == slot && each.role == Role::Tested; });
  }

  void testIndex(const Expr* index, uint32_t length) {
    if (options_.hasUnsigned) return addBelow(index, b_.u32(length));
    add(b_.binary(BinaryOp::GreaterEqual, b_.clone(index), b_.zero(index->type)));
    add(b_.binary(BinaryOp::Less, b_.clone(index), b_.integer(index->type, length)));
  }

  void testElement(Expr* element) {
    element->inBounds = true;
    Expr* length = countOf(Intrinsic::BufferLength);
    // The length of a byte-address buffer counts words.
    const unsigned bits = isReinterpreted(element) ? bitWidth(element->type->scalar) : 32;
    if (bits != 32) length = b_.binary(bits < 32 ? BinaryOp::Multiply : BinaryOp::Divide, length, b_.u32(2));
    addBelow(element->operand(1), length);
  }

  Expr* sizeOf(Expr* level) {
    const Type* type =
        scalarOrVectorType(ScalarKind::UInt, texture().dimension == Dimension::Cube ? texture().coordinates() - 1
                                                                                    : texture().coordinates());
    return b_.intrinsic(Intrinsic::TextureSize, type, {b_.clone(access_.resource), level});
  }

  void testLevel(const Expr* level) {
    if (options_.hasLevelCount) return addBelow(level, countOf(Intrinsic::TextureLevels));
    addBelow(level, b_.u32(32));
    Expr* extent = b_.slice(sizeOf(b_.absent()), 0, texture().dimension == Dimension::Cube ? 2 : texture().axes());
    Expr* remains = b_.convert(b_.binary(BinaryOp::ShiftRight, extent, asUnsigned(level)), ScalarKind::Bool);
    add(remains->type->isScalar() ? remains : b_.intrinsic(Intrinsic::Any, boolType(), remains));
  }

  void testTexel(const TexelPosition& at) {
    if (isTested(at.level)) testLevel(*at.level);
    if (isTested(at.coordinate))
      addBelow(*at.coordinate, sizeOf(isTested(at.level) ? asUnsigned(*at.level) : b_.absent()));
    if (isTested(at.sample)) addBelow(*at.sample, countOf(Intrinsic::TextureSamples));
  }

  const Object& texture() const { return access_.resource->type->object; }

  Builder& b_;
  const ResourceAccess& access_;
  const BoundsOptions& options_;
  Expr* test_ = nullptr;
};

}  // namespace

std::optional<ResourceAccess> accessOfPlace(Expr* place, const BoundsOptions& options, IndexTest isPlainlyBelow) {
  Expr* buffer = accessedBuffer(place);
  // An inline SPIR-V type has no zero.
  if (buffer == nullptr || !buffer->type->isResource() || place->type->is(ObjectKind::SpirvType)) return std::nullopt;
  llvm::SmallVector<Expr*, 4> subscripts;
  for (Expr* step = place; step != buffer; step = step->operand(0))
    if (step->is(ExprKind::Index)) subscripts.push_back(step);

  ResourceAccess access;
  addResource(access, buffer);
  for (Expr* subscript : llvm::reverse(subscripts)) {
    const Type* base = subscript->operand(0)->type;
    const bool isTested = isElement(subscript)
                              ? mayMissElement(subscript, options)
                              : base->isArray() && base->length != 0 && hasCheckedArrays(buffer, options) &&
                                    !isPlainlyBelow(subscript->operand(1), base->length);
    if (isTested) access.tested.push_back(subscript);
    access.operands.push_back({&subscript->operand(1), isTested ? Role::Tested : Role::Other, "index"});
  }
  return access.tested.empty() ? std::nullopt : std::optional(std::move(access));
}

std::optional<ResourceAccess> accessOfTexture(Expr* use, const BoundsOptions& options) {
  const Object& texture = use->operand(0)->type->object;
  const bool isChecked = use->is(Intrinsic::TextureSize) ? options.levelSizes
                         : !texture.writable()           ? options.textures
                         : use->is(Intrinsic::TexelLoad) ? options.imageReads
                                                         : options.imageWrites;
  if (!isChecked || texture.dimension == Dimension::Subpass) return std::nullopt;

  ResourceAccess access;
  addResource(access, use->operand(0));
  const auto add = [&](Expr** slot, const char* name, bool canTest) {
    if (slot == nullptr) return;
    const bool isTested = canTest && !isZero(*slot);
    access.operands.push_back({slot, isTested ? Role::Tested : Role::Other, name});
    if (isTested) access.tested = {use};
  };
  const TexelPosition at(use);
  add(at.coordinate, "at", true);
  add(at.level, "level", true);
  add(at.sample, "sampleIndex", options.hasSampleCount);
  return access.tested.empty() ? std::nullopt : std::optional(std::move(access));
}

Expr* testOf(Builder& b, const ResourceAccess& access, const BoundsOptions& options) {
  return TestBuilder(b, access, options).build();
}

}  // namespace hlsl2x::lower
