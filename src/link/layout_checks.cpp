#include <llvm/ADT/DenseSet.h>

#include "link/layout.h"

namespace hlsl2x::link {
namespace {

HLSL2X_ERROR(MembersOverlap, "offset-overlap", "'{0}' at byte {1} overlaps '{2}', which takes bytes {3} to {4}");
HLSL2X_NOTE(OtherMember, "'{0}' is declared here");
HLSL2X_ERROR(CrossesRegister, "packoffset-crosses-register",
             "'{0}' takes {1} bytes, so at component '{2}' it would cross into the next register");
HLSL2X_ERROR(MustStartRegister, "packoffset-inside-register",
             "'{0}' is an array, matrix or struct, so its packoffset must be the start of a register");
HLSL2X_ERROR(Misaligned, "offset-misaligned", "'{0}' is at byte {1}, but its components must be at multiples of {2}");
HLSL2X_ERROR(BufferTooLarge, "buffer-size-limit", "the type that '{0}' holds is larger than the limit of {1} bytes");
HLSL2X_ERROR(ConstantBufferTooLarge, "cbuffer-size", "constant buffer '{0}' takes {1} bytes; Direct3D allows {2}");
HLSL2X_ERROR(ElementTooLarge, "structured-element-size", "an element of '{0}' takes {1} bytes; Direct3D allows {2}");

constexpr uint32_t kMaxContentsSize = 1u << 30;
constexpr uint32_t kMaxDirect3DConstants = 65536;
constexpr uint32_t kMaxDirect3DElement = 2048;

class OffsetChecker {
 public:
  OffsetChecker(Layouts& layouts, Diagnostics& diagnostics) : layouts_(layouts), diagnostics_(diagnostics) {}

  void check(const Layout& outer) {
    const Layout& layout = outer.innermost();
    if (!layout.type->isStruct() || !checked_.insert(&layout).second) return;
    const unsigned errorsBefore = diagnostics_.errorCount();
    bool anyExplicit = false;
    for (auto [field, member] : llvm::zip_equal(layout.type->record->fields, layout.members)) {
      check(*member.layout);
      if (field.offset) checkPlace(field);
      anyExplicit |= field.offset.has_value();
    }
    if (anyExplicit && diagnostics_.errorCount() == errorsBefore) checkOverlap(layout);
  }

 private:
  void checkPlace(const ir::Field& field) {
    const uint32_t offset = *field.offset;
    const uint32_t alignment = layouts_.of(field.type, LayoutRule::Scalar).alignment;
    if (offset % alignment != 0) {
      diagnostics_.report(field.range, Misaligned, field.name, offset, alignment);
      return;
    }
    if (field.annotations->offsetSource != ir::OffsetSource::PackOffset) return;
    const Layout& layout = layouts_.of(field.type, LayoutRule::Direct3DConstant, field.rowMajor);
    if (placeMember(offset, layout, LayoutRule::Direct3DConstant) == offset) return;
    if (layout.alignment >= kRegisterSize)
      diagnostics_.report(field.range, MustStartRegister, field.name);
    else
      diagnostics_.report(field.range, CrossesRegister, field.name, layout.size, "xyzw"[offset / 4 % 4]);
  }

  void checkOverlap(const Layout& layout) {
    const auto endOf = [&](unsigned index) {
      return layout.members[index].offset + layout.members[index].layout->size;
    };
    std::optional<unsigned> furthest;
    for (unsigned index : membersByOffset(layout)) {
      if (layout.members[index].layout->size == 0) continue;
      if (furthest && layout.members[index].offset < endOf(*furthest)) {
        const auto [earlier, later] = std::minmax(*furthest, index);
        const ir::Field& culprit = layout.type->record->fields[later];
        const ir::Field& other = layout.type->record->fields[earlier];
        diagnostics_
            .report(culprit.range, MembersOverlap, culprit.name, layout.members[later].offset, other.name,
                    layout.members[earlier].offset, endOf(earlier) - 1)
            .note(other.range, OtherMember, other.name);
      }
      if (!furthest || endOf(index) > endOf(*furthest)) furthest = index;
    }
  }

  Layouts& layouts_;
  Diagnostics& diagnostics_;
  llvm::DenseSet<const Layout*> checked_;
};

}  // namespace

void checkLayouts(const ir::Module& unit, const Options& options, Diagnostics& diagnostics) {
  Layouts layouts;
  OffsetChecker checker(layouts, diagnostics);
  for (const ir::Variable* resource : unit.resources) {
    if (!hasTypedContents(resource->type)) continue;
    const ir::Type* buffer = resource->type->withoutArrays();
    const LayoutRule rule = chosenRule(buffer, resource->binding->role, options);
    const Layout& layout = layouts.of(buffer->element, rule, buffer->object.rowMajor);
    if (layout.size > kMaxContentsSize)
      diagnostics.report(resource->range, BufferTooLarge, resource->name, kMaxContentsSize);
    else
      checker.check(layout);
  }
}

void checkDirect3DLimits(const ir::Variable& resource, Layouts& layouts, Diagnostics& diagnostics) {
  const ir::Type* buffer = resource.type->withoutArrays();
  if (buffer->is(ir::ObjectKind::ConstantBuffer)) {
    const uint32_t size = layouts.contentsOf(buffer, LayoutRule::Direct3DConstant).size;
    if (size > kMaxDirect3DConstants)
      diagnostics.report(resource.range, ConstantBufferTooLarge, resource.name, size, kMaxDirect3DConstants);
  } else if (buffer->is(ir::ObjectKind::StructuredBuffer)) {
    const uint32_t size = layouts.contentsOf(buffer, LayoutRule::Scalar).stride;
    if (size > kMaxDirect3DElement)
      diagnostics.report(resource.range, ElementTooLarge, resource.name, size, kMaxDirect3DElement);
  }
}

}  // namespace hlsl2x::link
