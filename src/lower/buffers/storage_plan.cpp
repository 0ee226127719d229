#include "lower/buffers/storage_plan.h"

#include <algorithm>

#include <llvm/Support/MathExtras.h>

#include "support/platform/stack.h"

namespace hlsl2x::lower {
namespace {

using ir::LayoutRule;
using ir::ScalarKind;
using ir::Type;
using link::kRegisterSize;
using link::Layout;
using Shape = Stored::Shape;
using Reach = BufferDialect::Reach;

constexpr uint32_t kAnyAlignment = 32;  ///< That of four doubles.

uint32_t alignmentAt(uint32_t offset, uint32_t maxAlignment) { return llvm::MinAlign(offset, maxAlignment); }

const Type* carrierOf(const Type* type) {
  return type->scalar == ScalarKind::Bool ? ir::withScalar(type, ScalarKind::UInt) : type;
}

/// Whether an array's stride must be whole registers, so that an array of scalars can neither pad nor hold a vector.
bool stridesRegisters(LayoutRule rule) { return link::usesRegisters(rule) || rule == LayoutRule::WebGpuUniform; }

bool hasRowMajorMatrix(const Layout& outer) {
  const Layout& layout = outer.innermost();
  if (layout.type->isMatrix()) return layout.rowMajor && isNativeMatrix(layout.type);
  return layout.size != 0 &&
         llvm::any_of(layout.members, [](const Layout::Member& member) { return hasRowMajorMatrix(*member.layout); });
}

/// Whether a member that lies in this one's unused tail can be declared inside it.
bool canHoldTail(const Layout& layout) {
  return layout.type->isStruct() || layout.type->isArray() || (layout.type->isMatrix() && layout.count > 1);
}

void absorb(Stored& outer, const Stored& part, uint32_t offset) {
  outer.alignment = std::max(outer.alignment, part.alignment);
  outer.extent = std::max(outer.extent, offset + part.extent);
  outer.conversions += part.conversions;
  outer.padded |= part.padded;
}

}  // namespace

/// The fields of a storage struct, added in the order of their offsets.
class StoragePlanner::FieldList {
 public:
  FieldList(StoragePlanner& planner, uint32_t maxAlignment, bool declaresOffsets)
      : planner_(planner), maxAlignment_(maxAlignment), declaresOffsets_(declaresOffsets) {}

  uint32_t size() const { return fields_.size(); }
  bool padded() const { return padded_; }

  /// Returns the index of the member's first field.
  uint32_t add(const ir::Field& original, const Stored& stored, uint32_t offset) {
    const Layout& natural = planner_.naturalLayout(stored);
    const auto arrives = [&] { return link::placeMember(cursor_, natural, planner_.rule_) == offset; };
    while (!declaresOffsets_ && cursor_ < offset && !arrives()) pad(offset);

    ir::Field field = withoutPlacement(original);
    field.type = stored.type;
    field.rowMajor = stored.rowMajor;
    field.packed = stored.packed;
    const uint32_t first = size();
    for (uint32_t part = 0; part < stored.fieldCount; ++part, offset += natural.size) {
      if (stored.fieldCount > 1)
        field.name = planner_.module_.arena.save(original.name + "_" + llvm::Twine("xyzw"[part]));
      field.offset = declaresOffsets_ && (planner_.exact_ || !arrives()) ? std::optional(offset) : std::nullopt;
      append(field, offset, natural);
    }
    return first;
  }

  /// Pads the end until the struct is as long as its stride, if it has one, and never leaves it empty.
  const Type* finish(const llvm::Twine& name, const ir::Struct* original, uint32_t stride) {
    if (fields_.empty()) pad(4);
    const uint32_t alignment = std::max(alignment_, link::usesRegisters(planner_.rule_) ? kRegisterSize : 1);
    while (llvm::alignTo(cursor_, alignment) < stride) pad(stride);
    while (planner_.padsTails() && cursor_ % alignment != 0) pad(llvm::alignTo(cursor_, alignment));

    ir::Struct* record = planner_.module_.addStruct(planner_.module_.arena.save(name));
    record->fields = std::move(fields_);
    if (original) {
      record->range = original->range;
      record->annotations = original->annotations;
    }
    return record->type;
  }

 private:
  ir::Field withoutPlacement(ir::Field field) {
    field.isBase = false;
    if (field.annotations->offsetSource == ir::OffsetSource::None) return field;
    auto* annotations = planner_.module_.arena.make<ir::Annotations>(*field.annotations);
    annotations->offsetSource = ir::OffsetSource::None;
    field.annotations = annotations;
    return field;
  }

  void append(const ir::Field& field, uint32_t offset, const Layout& natural) {
    fields_.push_back(field);
    cursor_ = offset + natural.size;
    alignment_ = std::max(alignment_, natural.alignment);
  }

  /// Adds one field, which covers as much as it can of the way to `end`.
  void pad(uint32_t end) {
    const uint32_t gap = end - cursor_;
    const bool inRegisters = stridesRegisters(planner_.rule_);
    const Type* type = ir::uintType();
    uint32_t count = inRegisters ? 1 : gap / 4;
    if (cursor_ % 4 != 0 || gap < 4 || maxAlignment_ < 4) {
      type = ir::scalarType(ScalarKind::UInt16);
      count = 1;
    } else if (inRegisters && cursor_ % kRegisterSize == 0 && gap >= kRegisterSize) {
      type = ir::vectorType(ScalarKind::UInt, 4);
      count = gap / kRegisterSize;
    }
    if (count > 1) type = planner_.module_.arrayType(type, count);
    append({.name = planner_.module_.arena.save("pad" + llvm::Twine(cursor_)), .type = type}, cursor_,
           planner_.layouts_.of(type, planner_.rule_));
    padded_ = true;
  }

  StoragePlanner& planner_;
  const uint32_t maxAlignment_;
  const bool declaresOffsets_;
  std::vector<ir::Field> fields_;
  uint32_t cursor_ = 0;
  uint32_t alignment_ = 1;
  bool padded_ = false;
};

StoragePlanner::StoragePlanner(ir::Module& module, link::Layouts& layouts, const BufferDialect& dialect,
                               LayoutRule sourceRule, LayoutRule rule, bool exact)
    : module_(module), layouts_(layouts), dialect_(dialect), sourceRule_(sourceRule), rule_(rule), exact_(exact) {}

const Stored* StoragePlanner::planBlock(const Layout& layout) {
  return planStruct(layout, {.maxAlignment = kAnyAlignment}, {}, true);
}

const Stored* StoragePlanner::planValue(const Layout& layout) {
  return plan(layout, {.maxAlignment = kAnyAlignment, .columnMajor = allowsColumnMajor(layout)});
}

bool StoragePlanner::declaresOffsets(bool isBlock) const {
  return dialect_.offsets == Reach::Anywhere || (dialect_.offsets == Reach::BlockMembers && isBlock);
}

bool StoragePlanner::allowsColumnMajor(const Layout& blockMember) const {
  return dialect_.columnMajor == Reach::Anywhere ||
         (dialect_.columnMajor == Reach::BlockMembers && !hasRowMajorMatrix(blockMember));
}

/// GLSL's scalar layout, unlike C, does not round a struct's size up to its alignment.
bool StoragePlanner::padsTails() const { return rule_ == LayoutRule::Scalar && !exact_; }

const Layout& StoragePlanner::naturalLayout(const Stored& stored) {
  return layouts_.of(stored.type, stored.packed ? LayoutRule::Scalar : rule_, stored.rowMajor);
}

uint32_t StoragePlanner::strideOf(const Stored& element) {
  const Layout& natural = naturalLayout(element);
  return llvm::alignTo(natural.size, std::max(natural.alignment, link::usesRegisters(rule_) ? kRegisterSize : 1));
}

const Stored* StoragePlanner::finish(Stored stored) {
  const Layout& natural = naturalLayout(stored);
  stored.alignment = exact_ ? 1 : std::max(stored.alignment, natural.alignment);
  stored.extent = std::max(stored.extent, natural.size * stored.fieldCount);
  if (rule_ == LayoutRule::WebGpuUniform && !stored.type->isNumeric()) {
    stored.alignment = std::max(stored.alignment, kRegisterSize);
    stored.extent = llvm::alignTo(stored.extent, kRegisterSize);
  }
  if (stored.shape != Shape::Direct && stored.shape != Shape::Array && stored.shape != Shape::Struct)
    ++stored.conversions;
  return module_.arena.make<Stored>(std::move(stored));
}

const Stored* StoragePlanner::plan(const Layout& layout, Demands demands) {
  HLSL2X_ENSURE_STACK(plan(layout, demands));
  // One storage type serves wherever it is aligned well enough.
  if (demands.maxAlignment < kAnyAlignment) {
    const Stored* usual = plan(layout, {kAnyAlignment, demands.stride, demands.columnMajor});
    if (usual && usual->alignment <= demands.maxAlignment) return usual;
  }
  const std::tuple key(&layout, demands.maxAlignment, demands.stride, demands.columnMajor);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  return known_[key] = demands.stride != 0 ? planElement(layout, demands, {}) : planAnew(layout, demands, {});
}

const Stored* StoragePlanner::planAnew(const Layout& layout, Demands demands, PendingMembers inTail) {
  HLSL2X_ENSURE_STACK(planAnew(layout, demands, inTail));
  const Type* type = layout.type;
  const Stored* stored = nullptr;
  if (!link::hasBytes(layout))
    return module_.arena.make<Stored>(Stored{.shape = Shape::Nothing, .source = &layout, .fieldCount = 0});
  if (type->isStruct())
    stored = planStruct(layout, demands, inTail, false);
  else if (type->isArray())
    stored = planSequence(layout, demands, inTail);
  else if (type->isMatrix())
    stored = planMatrix(layout, demands, inTail);
  else if (type->isVector())
    stored = planVector(layout, demands);
  else
    stored = finish({.source = &layout, .type = type->isScalar() ? carrierOf(type) : type});
  return stored && stored->alignment <= demands.maxAlignment ? stored : nullptr;
}

const Stored* StoragePlanner::planVector(const Layout& layout, Demands demands) {
  const Type* vector = carrierOf(layout.type);
  const Type* scalar = ir::scalarType(vector->scalar);
  // The lines of a tight matrix are vectors of another rule than the buffer's.
  if (exact_ ? &layout == &layouts_.of(layout.type, rule_)
             : layouts_.of(vector, rule_).alignment <= demands.maxAlignment)
    return finish({.source = &layout, .type = vector});
  if (dialect_.packedVectors) return finish({.source = &layout, .type = vector, .packed = true});
  if (stridesRegisters(rule_))
    return finish({.shape = Shape::Scattered, .source = &layout, .type = scalar, .fieldCount = layout.count});
  return finish({.shape = Shape::Components, .source = &layout, .type = module_.arrayType(scalar, layout.count)});
}

const Stored* StoragePlanner::planMatrix(const Layout& layout, Demands demands, PendingMembers inTail) {
  const Type* type = layout.type;
  if (isNativeMatrix(type) && inTail.empty()) {
    Stored matrix{.source = &layout, .type = type, .rowMajor = layout.rowMajor};
    if (!layout.rowMajor && !demands.columnMajor) {
      matrix.shape = Shape::Transposed;
      matrix.type = ir::matrixType(type->scalar, type->columns, type->rows);
      matrix.rowMajor = true;
    }
    // SPIR-V counts the whole stride of the last vector of a matrix whose vectors are contiguous.
    if (matrix.rowMajor) matrix.extent = layout.count * layout.stride;
    const Layout& natural = naturalLayout(matrix);
    if (natural.stride == layout.stride && (exact_ || natural.alignment <= demands.maxAlignment))
      return finish(std::move(matrix));
  }
  if (layout.count > 1) return planSequence(layout, demands, inTail);

  const Stored* line = plan(*layout.element, {.maxAlignment = demands.maxAlignment});
  if (!line) return nullptr;
  return finish({.shape = Shape::Lines,
                 .source = &layout,
                 .type = line->type,
                 .packed = line->packed,
                 .fieldCount = line->fieldCount,
                 .inner = line});
}

/// For an array, or a matrix of several lines.
const Stored* StoragePlanner::planSequence(const Layout& layout, Demands demands, PendingMembers inTail) {
  if (rule_ == LayoutRule::WebGpuUniform && layout.stride % kRegisterSize != 0) return nullptr;
  const uint32_t last = std::max(layout.count, 1u) - 1;
  std::vector<PendingMember> inLast(inTail.begin(), inTail.end());
  for (PendingMember& member : inLast) member.offset -= last * layout.stride;

  const Demands ofElement{alignmentAt(layout.stride, demands.maxAlignment), layout.stride, demands.columnMajor};
  const Stored* element =
      inTail.empty() ? plan(*layout.element, ofElement) : planElement(*layout.element, ofElement, inLast);
  if (!element) return nullptr;
  for (const PendingMember& member : inTail) member.result->path.insert(member.result->path.begin(), last);

  const Shape shape = layout.type->isMatrix() ? Shape::Lines : element->keepsType() ? Shape::Direct : Shape::Array;
  Stored sequence{.shape = shape,
                  .source = &layout,
                  .type = module_.arrayType(element->type, layout.count),
                  .rowMajor = element->rowMajor,
                  .packed = element->packed,
                  .inner = element};
  absorb(sequence, *element, last * layout.stride);
  return finish(std::move(sequence));
}

const Stored* StoragePlanner::planElement(const Layout& layout, Demands demands, PendingMembers inTail) {
  const auto ifStrideFits = [&](const Stored* stored) {
    return stored && stored->fieldCount == 1 && strideOf(*stored) == demands.stride &&
                   stored->alignment <= demands.maxAlignment
               ? stored
               : nullptr;
  };
  const Demands alone{alignmentAt(demands.stride, demands.maxAlignment), 0, demands.columnMajor};
  const Type* type = layout.type;
  if (inTail.empty())
    if (const Stored* plain = ifStrideFits(plan(layout, alone))) return plain;

  demands.maxAlignment = alone.maxAlignment;
  if (type->isStruct()) return ifStrideFits(planStruct(layout, demands, inTail, false));
  if (!inTail.empty() && canHoldTail(layout)) return ifStrideFits(planAnew(layout, alone, inTail));

  // Only constant and texture buffers have registers, so nothing is ever stored into a widened vector.
  if (inTail.empty() && (type->isScalar() || type->isVector()) && link::usesRegisters(sourceRule_)) {
    const uint32_t width = demands.stride / (ir::bitWidth(type->scalar) / 8);
    if (width > 1 && width <= 4) {
      const Type* wide = ir::vectorType(carrierOf(type)->scalar, width);
      if (const Stored* widened = ifStrideFits(finish({.shape = Shape::Widened, .source = &layout, .type = wide})))
        return widened;
    }
  }
  return ifStrideFits(planWrapper(layout, demands, inTail));
}

const Stored* StoragePlanner::planWrapper(const Layout& layout, Demands demands, PendingMembers inTail) {
  Stored wrapper{.shape = Shape::Wrapped, .source = &layout};
  Stored::Member value;
  std::vector<PendingMember> members = {{{.name = "value"}, &layout, 0, &value}};
  llvm::append_range(members, inTail);
  FieldList fields(*this, demands.maxAlignment, declaresOffsets(false));
  if (!placeMembers(members, demands, false, fields, wrapper)) return nullptr;

  wrapper.inner = value.stored;
  const std::string name = describe(layout.type->withoutArrays());
  wrapper.type = inTail.empty() ? fields.finish(name + "_padded", nullptr, demands.stride)
                                : fields.finish(name + "_with_" + inTail.front().field.name, nullptr, demands.stride);
  wrapper.padded |= fields.padded();
  return finish(std::move(wrapper));
}

const Stored* StoragePlanner::planStruct(const Layout& layout, Demands demands, PendingMembers inTail, bool isBlock) {
  const ir::Struct& record = *layout.type->record;
  Stored stored{.shape = Shape::Struct, .source = &layout, .type = layout.type};
  stored.members.resize(record.fields.size());
  std::vector<PendingMember> members;
  for (unsigned index : link::membersByOffset(layout)) {
    const Layout::Member& member = layout.members[index];
    if (link::hasBytes(*member.layout))
      members.push_back({record.fields[index], member.layout, member.offset, &stored.members[index]});
    else
      stored.members[index].stored = plan(*member.layout, {.maxAlignment = kAnyAlignment});
  }
  llvm::append_range(members, inTail);

  FieldList fields(*this, demands.maxAlignment, declaresOffsets(isBlock));
  if (!placeMembers(members, demands, isBlock, fields, stored)) return nullptr;
  // Nothing may follow a struct within its last register, not even padding, so it pads itself.
  if (rule_ == LayoutRule::WebGpuUniform && !isBlock && demands.stride == 0)
    demands.stride = llvm::alignTo(stored.extent, kRegisterSize);
  if (inTail.empty() && canKeep(stored, demands, isBlock)) {
    if (!isBlock) stored.shape = Shape::Direct;
    return finish(std::move(stored));
  }
  // Nothing else uses the struct of a cbuffer, so its name is free.
  stored.type = fields.finish(record.name + (record.annotations->block ? "" : "_storage"), &record, demands.stride);
  stored.padded |= fields.padded();
  return finish(std::move(stored));
}

bool StoragePlanner::placeMembers(PendingMembers members, Demands demands, bool isBlock, FieldList& fields,
                                  Stored& record) {
  while (!members.empty()) {
    const PendingMember& first = members.front();
    if (isBlock) demands.columnMajor = allowsColumnMajor(*first.layout);
    const size_t placed = placeFirst(members, demands, record);
    if (placed == 0) return false;
    absorb(record, *first.result->stored, first.offset);
    const uint32_t field = fields.add(first.field, *first.result->stored, first.offset);
    for (const PendingMember& member : members.take_front(placed))
      member.result->path.insert(member.result->path.begin(), field);
    members = members.drop_front(placed);
  }
  return true;
}

/// Plans the first member, with those that lie in its unused tail and must therefore be declared inside it. Returns how
/// many members that is, or 0 if the rule cannot place them.
size_t StoragePlanner::placeFirst(PendingMembers members, Demands demands, Stored& record) {
  const PendingMember& first = members.front();
  const Layout& layout = *first.layout;
  Demands own{alignmentAt(first.offset, demands.maxAlignment), 0, demands.columnMajor};
  // A relaxed vector may lie anywhere within a register, provided that we know where the registers are.
  if (layout.type->isVector() && demands.maxAlignment >= kRegisterSize) {
    const Layout& natural = layouts_.of(layout.type, rule_);
    if (natural.alignment > own.maxAlignment && natural.alignment <= kRegisterSize &&
        link::placeMember(first.offset, natural, rule_) == first.offset) {
      own.maxAlignment = kAnyAlignment;
      record.alignment = std::max(record.alignment, kRegisterSize);
    }
  }

  const Stored*& stored = first.result->stored = plan(layout, own);
  size_t count = 1;
  while (stored && count < members.size() && members[count].offset < first.offset + stored->extent) ++count;
  if (!stored || count == 1) return stored ? 1 : 0;

  if (sourceRule_ == LayoutRule::Direct3DConstant && canHoldTail(layout)) {
    std::vector<PendingMember> inTail(members.begin() + 1, members.begin() + count);
    for (PendingMember& member : inTail) member.offset -= first.offset;
    stored = planAnew(layout, own, inTail);
  } else {
    // A smaller alignment leaves less padding at the end.
    count = 1;
    own.maxAlignment = alignmentAt(members[1].offset - first.offset, own.maxAlignment);
    stored = plan(layout, own);
  }
  const bool fits = stored && (count == members.size() || first.offset + stored->extent <= members[count].offset);
  return fits ? count : 0;
}

bool StoragePlanner::canKeep(const Stored& stored, Demands demands, bool isBlock) {
  const Layout& wanted = *stored.source;
  const Layout& natural = layouts_.of(wanted.type, rule_);
  uint32_t end = 0;
  for (auto [index, member] : llvm::enumerate(stored.members)) {
    const uint32_t offset = natural.members[index].offset;
    if (!member.stored->keepsType() || member.path.size() != 1 || offset != wanted.members[index].offset ||
        offset < end || (wanted.type->record->fields[index].offset && !declaresOffsets(isBlock)))
      return false;
    end = offset + natural.members[index].layout->size;
  }
  return !stored.members.empty() && (demands.stride == 0 || strideOf(stored) == demands.stride) &&
         (!padsTails() || isBlock || end == natural.size);
}

}  // namespace hlsl2x::lower
