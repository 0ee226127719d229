#include "link/layout.h"

#include <algorithm>

#include <llvm/ADT/SmallVector.h>
#include <llvm/Support/MathExtras.h>

#include "link/entry_messages.h"
#include "support/internal_error.h"

namespace hlsl2x::link {
namespace {

using ir::ObjectKind;
using ir::Type;

/// Sizes stop growing here, far above what checkLayouts lets pass, so that no sum wraps around.
constexpr uint64_t kSaturatedSize = 0x8000'0000;

uint32_t saturate(uint64_t bytes) { return static_cast<uint32_t>(std::min(bytes, kSaturatedSize)); }
uint32_t roundUp(uint64_t bytes, uint32_t alignment) { return saturate(llvm::alignTo(bytes, alignment)); }

bool isRelaxed(LayoutRule rule) { return rule == LayoutRule::RelaxedStd140 || rule == LayoutRule::RelaxedStd430; }

uint32_t aggregateAlignment(uint32_t ofParts, LayoutRule rule) {
  return usesRegisters(rule) ? std::max(ofParts, kRegisterSize) : ofParts;
}

Layout ofScalar(const Type* type) {
  const uint32_t size = ir::bitWidth(type->scalar) / 8;
  return {.type = type, .size = size, .alignment = size};
}

/// A long vector lies as an array of its scalars does, and is never in a constant buffer.
Layout ofVector(const Type* type, const Layout& scalar, LayoutRule rule) {
  const uint32_t count = type->columns;
  const uint32_t room = (count == 3 ? 4 : count) * scalar.size;
  const bool tight = rule == LayoutRule::Direct3DConstant || rule == LayoutRule::Scalar || type->isLongVector();
  return {.type = type,
          .size = rule == LayoutRule::Metal ? room : count * scalar.size,
          .alignment = tight ? scalar.size : room,
          .element = &scalar,
          .count = count,
          .stride = scalar.size};
}

Layout ofSequence(const Type* type, const Layout& element, uint32_t count, LayoutRule rule) {
  Layout layout{.type = type, .element = &element, .count = count, .rowMajor = element.rowMajor};
  layout.alignment = aggregateAlignment(element.alignment, rule);
  layout.stride = roundUp(element.size, layout.alignment);
  if (rule == LayoutRule::Direct3DConstant && count != 0)
    layout.size = saturate(uint64_t{layout.stride} * (count - 1) + element.size);
  else
    layout.size = saturate(uint64_t{layout.stride} * count);
  return layout;
}

Layout ofObject(const Type* type) {
  if (type->is(ObjectKind::BufferPointer)) return {.type = type, .size = 8, .alignment = 8};
  if (type->is(ObjectKind::SpirvType))
    return {.type = type, .size = type->object.spirv->size, .alignment = std::max(type->object.spirv->alignment, 1u)};
  return {.type = type};
}

/// Direct3D keeps min-precision members of a block in registers of their own. Arrays leave the state as it is.
class PrecisionRuns {
 public:
  explicit PrecisionRuns(const ir::Annotations& block) : with16BitTypes_(block.with16BitTypes) {}

  bool startsRegister(const ir::Field& field) {
    if (field.type->isArray()) return false;
    // DXC goes by the width that the components have in its IR, which is one bit for those of a bool matrix.
    const bool boolMatrix = field.type->isMatrix() && field.type->scalar == ir::ScalarKind::Bool;
    const bool minPrecision = field.minPrecision || ir::hasMinPrecision(field.type) || (boolMatrix && !with16BitTypes_);
    return std::exchange(inMinPrecision_, minPrecision) != minPrecision;
  }

 private:
  const bool with16BitTypes_;
  bool inMinPrecision_ = false;
};

/// Whether the members that have no offset come after all those that have one, rather than after their neighbours.
bool placesExplicitMembersFirst(const ir::Struct& record, LayoutRule rule) {
  return llvm::any_of(record.fields, [&](const ir::Field& field) {
    const ir::OffsetSource source = field.annotations->offsetSource;
    return field.offset && (source == ir::OffsetSource::Register ||
                            (source == ir::OffsetSource::PackOffset && rule == LayoutRule::Direct3DConstant));
  });
}

}  // namespace

const Layout& Layouts::of(const Type* type, LayoutRule rule, bool rowMajor) {
  rowMajor = rowMajor && type->withoutArrays()->isMatrix();
  const std::pair key(type, static_cast<unsigned>(rule) * 2 + (rowMajor ? 1 : 0));
  if (const Layout* known = known_.lookup(key)) return *known;
  const Layout* layout = scratch_.arena.make<Layout>(compute(type, rule, rowMajor));
  known_[key] = layout;
  return *layout;
}

const Layout& Layouts::contentsOf(const Type* buffer, LayoutRule rule) {
  buffer = buffer->withoutArrays();
  const bool structured = buffer->is(ObjectKind::StructuredBuffer);
  return of(structured ? scratch_.arrayType(buffer->element, 0) : buffer->element, rule, buffer->object.rowMajor);
}

Layout Layouts::compute(const Type* type, LayoutRule rule, bool rowMajor) {
  switch (type->kind) {
    case ir::TypeKind::Scalar:
    case ir::TypeKind::Enum: return ofScalar(type);
    case ir::TypeKind::Vector: return ofVector(type, of(ir::scalarType(type->scalar), rule), rule);
    case ir::TypeKind::Matrix: return ofMatrix(type, rule, rowMajor);
    case ir::TypeKind::Array: return ofSequence(type, of(type->element, rule, rowMajor), type->length, rule);
    case ir::TypeKind::Struct: return ofStruct(type, rule);
    case ir::TypeKind::Object: return ofObject(type);
    case ir::TypeKind::Error:
    case ir::TypeKind::Void:
    case ir::TypeKind::String: return {.type = type};
  }
  internalError("unknown kind of type");
}

Layout Layouts::ofMatrix(const Type* type, LayoutRule rule, bool rowMajor) {
  // Outside Direct3D's registers, a single row or column is a vector whatever its orientation.
  const bool thin = type->rows == 1 || type->columns == 1;
  if (thin && rule != LayoutRule::Direct3DConstant) rowMajor = type->rows == 1;
  // DXC's Vulkan layout has no column-major matrices of integers, so in storage buffers they keep Direct3D's bytes.
  if (rule == LayoutRule::RelaxedStd430 && !thin && !rowMajor && !ir::isFloat(type->scalar)) rule = LayoutRule::Scalar;
  const unsigned lines = rowMajor ? type->rows : type->columns;
  const unsigned lineLength = rowMajor ? type->columns : type->rows;
  const Layout& line = of(ir::scalarOrVectorType(type->scalar, lineLength), rule);

  Layout layout = ofSequence(type, line, lines, rule);
  layout.rowMajor = rowMajor;
  if (lines == 1) {
    layout.size = line.size;
    layout.alignment = line.alignment;
  }
  // Direct3D packs a line's 16-bit components, but counts four bytes for each of the last line's.
  if (rule == LayoutRule::Direct3DConstant && ir::bitWidth(type->scalar) == 16) layout.size += line.size;
  return layout;
}

Layout Layouts::ofStruct(const Type* type, LayoutRule rule) {
  const ir::Struct& record = *type->record;
  const bool direct3D = rule == LayoutRule::Direct3DConstant;
  llvm::SmallVector<Layout::Member, 16> members;
  uint32_t alignment = 1;
  uint32_t end = 0;
  for (const ir::Field& field : record.fields) {
    const Layout& layout = of(field.type, field.packed ? LayoutRule::Scalar : rule, field.rowMajor);
    members.push_back({field.offset.value_or(0), &layout});
    alignment = std::max(alignment, layout.alignment);
    if (field.offset) end = std::max(end, saturate(uint64_t{*field.offset} + layout.size));
  }

  const bool explicitFirst = placesExplicitMembersFirst(record, rule);
  uint32_t cursor = explicitFirst ? end : 0;
  PrecisionRuns precision(*record.annotations);
  for (auto [field, member] : llvm::zip_equal(record.fields, members)) {
    if (field.offset && explicitFirst) continue;
    if (!field.offset) {
      const bool checksPrecision = direct3D && record.annotations->block && member.layout->size != 0;
      if (checksPrecision && precision.startsRegister(field)) cursor = roundUp(cursor, kRegisterSize);
      // Even an empty struct starts a register, unless it is a block's own member.
      if (direct3D && !record.annotations->block && field.type->withoutArrays()->isStruct())
        cursor = roundUp(cursor, kRegisterSize);
      member.offset = placeMember(cursor, *member.layout, rule);
    }
    cursor = saturate(uint64_t{member.offset} + member.layout->size);
    end = std::max(end, cursor);
  }

  alignment = aggregateAlignment(alignment, rule);
  return {.type = type,
          .size = direct3D ? end : roundUp(end, alignment),
          .alignment = alignment,
          .members = scratch_.arena.copy<Layout::Member>(members)};
}

bool usesRegisters(LayoutRule rule) {
  return rule == LayoutRule::Direct3DConstant || rule == LayoutRule::Std140 || rule == LayoutRule::RelaxedStd140;
}

bool hasBytes(const Layout& layout) { return layout.innermost().size != 0; }

uint32_t placeMember(uint32_t cursor, const Layout& member, LayoutRule rule) {
  const auto crossesRegister = [&](uint32_t offset) { return offset % kRegisterSize + member.size > kRegisterSize; };
  if (rule == LayoutRule::Direct3DConstant) {
    if (member.size == 0) return cursor;
    const uint32_t offset = roundUp(cursor, member.alignment);
    return crossesRegister(offset) ? roundUp(offset, kRegisterSize) : offset;
  }
  const bool isVector =
      (member.type->isVector() && !member.type->isLongVector()) || (member.type->isMatrix() && member.count == 1);
  if (!isRelaxed(rule) || !isVector) return roundUp(cursor, member.alignment);
  // DXC relaxes no vector of 64-bit components.
  const uint32_t component = ir::bitWidth(member.type->scalar) / 8;
  const uint32_t offset = roundUp(cursor, component <= 4 ? component : member.alignment);
  return crossesRegister(offset) ? roundUp(offset, kRegisterSize) : offset;
}

LayoutRule chosenRule(const Type* buffer, ir::ResourceRole role, const Options& options) {
  const bool direct3DTarget = targetsDirect3D(options);
  buffer = buffer->withoutArrays();
  // DXC's SPIR-V packs these as storage buffers; in Direct3D they are constant buffers like any other.
  const bool inlineConstants = role == ir::ResourceRole::PushConstant || role == ir::ResourceRole::ShaderRecord;
  const bool constant = buffer->is(ObjectKind::ConstantBuffer) && !inlineConstants;
  switch (direct3DTarget ? BufferLayout::Direct3D : options.layout) {
    case BufferLayout::Direct3D:
      if (inlineConstants && !direct3DTarget && options.convention == Convention::Dxc) return LayoutRule::Scalar;
      return buffer->is(ObjectKind::ConstantBuffer) || buffer->is(ObjectKind::TextureBuffer)
                 ? LayoutRule::Direct3DConstant
                 : LayoutRule::Scalar;
    case BufferLayout::Vulkan: return constant ? LayoutRule::RelaxedStd140 : LayoutRule::RelaxedStd430;
    case BufferLayout::OpenGL: return constant ? LayoutRule::Std140 : LayoutRule::Std430;
    case BufferLayout::Scalar: return LayoutRule::Scalar;
  }
  internalError("unknown buffer layout");
}

uint32_t Layout::offsetOfComponent(unsigned row, unsigned column) const {
  const uint32_t scalarSize = ir::bitWidth(type->scalar) / 8;
  return rowMajor ? row * stride + column * scalarSize : column * stride + row * scalarSize;
}

void forEachScalar(const Layout& layout, uint32_t offset, llvm::function_ref<void(ir::ScalarKind, uint32_t)> visit) {
  const Type* type = layout.type;
  if (type->isScalar() || type->isEnum()) {
    visit(type->scalar, offset);
  } else if (type->is(ObjectKind::BufferPointer)) {
    visit(ir::ScalarKind::UInt64, offset);
  } else if (type->isMatrix()) {
    for (unsigned row = 0; row < type->rows; ++row)
      for (unsigned column = 0; column < type->columns; ++column)
        visit(type->scalar, offset + layout.offsetOfComponent(row, column));
  } else {
    for (uint32_t i = 0; i < layout.count; ++i) forEachScalar(*layout.element, offset + i * layout.stride, visit);
    for (const Layout::Member& member : layout.members) forEachScalar(*member.layout, offset + member.offset, visit);
  }
}

llvm::SmallVector<unsigned, 16> membersByOffset(const Layout& layout) {
  llvm::SmallVector<unsigned, 16> order;
  for (unsigned i = 0; i < layout.members.size(); ++i) order.push_back(i);
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(layout.members[a].offset, a) < std::pair(layout.members[b].offset, b);
  });
  return order;
}

}  // namespace hlsl2x::link
