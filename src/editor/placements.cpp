#include "editor/placements.h"

#include "link/layout.h"

namespace hlsl2x::editor {
namespace {

class Placer {
 public:
  /// `end` is where the padding after the last member ends.
  void place(const link::Layout& layout, uint32_t end, llvm::StringRef buffer) {
    if (!layout.type->isStruct() || !seen_.insert(&layout).second) return;
    const llvm::SmallVector<unsigned, 16> order = link::membersByOffset(layout);
    for (const auto& [position, index] : llvm::enumerate(order)) {
      const auto& [offset, member] = layout.members[index];
      const uint32_t next = position + 1 < order.size() ? layout.members[order[position + 1]].offset : end;
      const ir::Field& field = layout.type->record->fields[index];
      if (!field.isBase && link::hasBytes(*member))
        add(field.range.begin, {offset, member->size, next - std::min(next, offset + member->size), buffer.str()});
      place(member->innermost(), endOfElement(*member), buffer);
    }
  }

  static uint32_t endOfElement(const link::Layout& layout) {
    if (!layout.type->isArray()) return layout.size;
    return layout.element->type->isArray() ? endOfElement(*layout.element) : layout.stride;
  }

  Placements placements;

 private:
  void add(SourceLocation name, Placement placement) {
    std::vector<Placement>& known = placements[name.id];
    const auto isSame = [&](const Placement& each) {
      return each.offset == placement.offset && each.size == placement.size;
    };
    if (llvm::none_of(known, isSame)) known.push_back(std::move(placement));
  }

  llvm::DenseSet<const link::Layout*> seen_;
};

}  // namespace

Placements findPlacements(const Run& run) {
  link::Layouts layouts;
  Placer placer;
  for (const bool wantsConstants : {true, false}) {
    for (const ir::Variable* resource : run.context().module.resources) {
      if (!link::hasTypedContents(resource->type) ||
          resource->type->withoutArrays()->is(ir::ObjectKind::StructuredBuffer) == wantsConstants)
        continue;
      const ir::LayoutRule rule = link::chosenRule(resource->type, resource->binding->role, run.shader.options);
      const link::Layout& contents = layouts.contentsOf(resource->type, rule);
      const uint32_t end = Placer::endOfElement(contents);
      placer.place(contents.innermost(), link::usesRegisters(rule) ? llvm::alignTo(end, link::kRegisterSize) : end,
                   resource->name);
    }
  }
  return std::move(placer.placements);
}

std::string describe(const Placement& placement) {
  return "offset " + std::to_string(placement.offset) + ", size " + std::to_string(placement.size) +
         (placement.padding == 0 ? "" : ", padding " + std::to_string(placement.padding));
}

}  // namespace hlsl2x::editor
