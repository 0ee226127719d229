#include "link/opengl_units.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "link/binding_support.h"
#include "link/bindings.h"
#include "link/shared_slots.h"
#include "support/one_of.h"

namespace hlsl2x::link {
namespace {

HLSL2X_ERROR(OutOfUnits, "opengl-units", "'{0}' does not fit in the {1} {2} that {3} has");
HLSL2X_WARNING(PastPromise, "opengl-units",
               "'{0}' is at {1}, past the {2} {3} that every driver has, since a {4} shader that is compiled alone "
               "has only {5} of them; 'hlsl2x link' shares them out by need");

/// The order in which stages have their ranges. Each version has only the first few.
constexpr std::array kOpenGlStages = {Stage::Pixel, Stage::Vertex, Stage::Geometry, Stage::Hull, Stage::Domain};
using Widths = std::array<uint32_t, kOpenGlStages.size()>;

/// Most drivers have many more block bindings than a version promises. These follow the promised ones.
constexpr Widths kSpareWidths = {32, 16, 8, 8, 8};
constexpr uint32_t kFarWidth = 1024;

/// How many units a version promises, over all stages, and how many of those each stage has when it is alone.
struct Shares {
  uint32_t promised;
  Widths widths;
};

Shares sharesOf(UnitKind kind, const Options& options) {
  const bool es = options.target == Target::Essl;
  const unsigned version = options.openGl.version != 0 ? options.openGl.version : es ? 310 : 450;
  switch (kind) {
    case UnitKind::UniformBlock:
      if (!es && version >= 430) return {72, {14, 14, 14, 14, 14}};
      if (version == 300 || version == 310) return {version == 300 ? 24U : 36U, {12, 12}};
      return version == 330 ? Shares{36, {12, 12, 12}} : Shares{es ? 72U : 60U, {12, 12, 12, 12, 12}};
    case UnitKind::StorageBlock: return es ? Shares{4, {3, 1}} : Shares{8, {3, 2, 1, 1, 1}};
    case UnitKind::Image: return es ? Shares{4, {3, 1}} : Shares{8, {4, 1, 1, 1, 1}};
    case UnitKind::Texture: break;
  }
  if (version == 300) return {32, {16, 16}};
  if (version == 310) return {48, {32, 16}};
  if (version == 330) return {48, {16, 16, 16}};
  return es ? Shares{96, {32, 16, 16, 16, 16}} : Shares{80, {32, 16, 8, 8, 16}};
}

const char* nameOf(UnitKind kind) {
  switch (kind) {
    case UnitKind::UniformBlock: return "uniform block bindings";
    case UnitKind::StorageBlock: return "storage block bindings";
    case UnitKind::Image: return "image units";
    case UnitKind::Texture: break;
  }
  return "texture units";
}

/// An option names a register, and a register of some classes may hold either of two kinds.
bool mayHold(char registerClass, UnitKind kind) {
  if (kind == UnitKind::StorageBlock) return registerClass == 't' || registerClass == 'u';
  return registerClass == (kind == UnitKind::UniformBlock ? 'b' : kind == UnitKind::Image ? 'u' : 't');
}

struct Range {
  uint32_t first = 0, count = 0;
};

class UnitAllocator {
 public:
  UnitAllocator(const ir::Module& module, UnitKind kind, const Options& options, Diagnostics& diagnostics)
      : kind_(kind),
        stage_(module.entryPoints.front()->stage),
        options_(options),
        diagnostics_(diagnostics),
        shared_(sharedSlotsOf(module)),
        taken_(shared_ ? shared_->taken[static_cast<uint32_t>(kind)] : own_) {
    const auto [promised, widths] = sharesOf(kind, options);
    const Widths spare = kind == UnitKind::Texture ? Widths{} : kSpareWidths;
    const size_t turn = llvm::find(kOpenGlStages, stage_) - kOpenGlStages.begin();
    const auto before = [&](const Widths& all) { return std::accumulate(all.begin(), all.begin() + turn, 0U); };
    promised_ = promised;
    far_ = {static_cast<uint32_t>(turn + 1) * kFarWidth, kFarWidth};
    hasAll_ = shared_ || turn == kOpenGlStages.size();
    range_ = hasAll_ ? Range{0, promised} : Range{before(widths), widths[turn]};
    spare_ = hasAll_ ? Range{0, std::accumulate(spare.begin(), spare.end(), promised)}
                     : Range{promised + before(spare), spare[turn]};
  }

  void run(llvm::ArrayRef<UnitClaim> claims) {
    for (const BindingOverride& chosen : options_.bindings.overrides)
      if (mayHold(chosen.registerClass, kind_)) taken_.take(chosen.slot.binding, 1);
    if (kind_ == UnitKind::UniformBlock && options_.bindings.globals)
      taken_.take(options_.bindings.globals->binding, 1);
    std::vector<const UnitClaim*> open;
    for (const UnitClaim& claim : claims) {
      if (claim.chosen)
        place(claim, *claim.chosen);
      else if (shared_ && shared_->byIdentity.contains(claim.identity))
        *claim.slot = shared_->byIdentity.at(claim.identity);
      else
        open.push_back(&claim);
    }
    // Wishes may leave no run for an array, where the lowest units would.
    if (const TakenNumbers untouched = taken_; !shared_ && !placeByWishes(open))
      taken_ = untouched;
    else if (!shared_)
      return;
    for (const UnitClaim* claim : open)
      if (!placeIn(range_, *claim)) placeInSpare(*claim);
  }

 private:
  void place(const UnitClaim& claim, uint32_t unit) {
    taken_.take(unit, claim.width);
    *claim.slot = {0, unit};
    if (shared_) shared_->byIdentity.try_emplace(claim.identity, *claim.slot);
  }

  bool placeIn(Range range, const UnitClaim& claim) {
    const uint64_t unit = taken_.findFree(claim.width, range.first);
    if (unit + claim.width > range.first + range.count) return false;
    place(claim, static_cast<uint32_t>(unit));
    return true;
  }

  bool placeByWishes(llvm::ArrayRef<const UnitClaim*> claims) {
    std::vector<const UnitClaim*> rest;
    for (const UnitClaim* claim : claims) {
      const auto* wish =
          llvm::find_if(claim->wishes, [&](int64_t unit) { return unit >= 0 && unit + claim->width <= range_.count; });
      if (wish != claim->wishes.end() && taken_.isFree(range_.first + *wish, claim->width))
        place(*claim, static_cast<uint32_t>(range_.first + *wish));
      else
        rest.push_back(claim);
    }
    return llvm::all_of(rest, [&](const UnitClaim* claim) { return placeIn(range_, *claim); });
  }

  void placeInSpare(const UnitClaim& claim) {
    const ir::Variable& resource = *claim.resource;
    // DXC limits no stage's blocks, so standing in for it we go on in a range far from the others.
    const bool goesOn =
        options_.convention == Convention::Dxc && isOneOf(kind_, UnitKind::UniformBlock, UnitKind::StorageBlock);
    if (!placeIn(spare_, claim) && !(goesOn && placeIn(far_, claim)))
      diagnostics_.fatal(resource.range, OutOfUnits, resource.name,
                         hasAll_ ? spare_.count : range_.count + spare_.count, nameOf(kind_),
                         hasAll_ ? "a program" : "a " + describe(stage_) + " shader that is compiled alone");
    // The printer warns of too many uniform blocks, which linking would not mend.
    if (hasAll_ || kind_ == UnitKind::UniformBlock || options_.convention == Convention::Dxc ||
        std::exchange(warned_, true))
      return;
    diagnostics_.report(resource.range, PastPromise, resource.name, claim.slot->binding, promised_, nameOf(kind_),
                        stage_, range_.count);
  }

  const UnitKind kind_;
  const Stage stage_;
  const Options& options_;
  Diagnostics& diagnostics_;
  SharedSlots* const shared_;
  TakenNumbers own_;
  TakenNumbers& taken_;
  uint32_t promised_ = 0;
  bool hasAll_ = false;  ///< It is a compute shader, or part of a program.
  Range range_, spare_, far_;
  bool warned_ = false;
};

}  // namespace

UnitClaim claimFor(const ir::Module& module, const ir::Variable& resource, const Options& options) {
  ir::Binding& binding = *resource.binding;
  UnitClaim claim{&resource, &binding.slot, std::max(descriptorCount(resource.type), 1U)};
  if (SharedSlots* shared = sharedSlotsOf(module)) claim.identity = shared->identities.of(resource);
  const bool isGlobals = binding.role == ir::ResourceRole::Globals && options.bindings.globals;
  if (const auto slot = isGlobals ? options.bindings.globals : overrideOf(options.bindings, binding))
    claim.chosen = slot->binding;
  if (const auto& attribute = (binding.aggregate ? binding.aggregate : &resource)->annotations->binding)
    claim.wishes.push_back(attribute->binding);
  claim.wishes.push_back(int64_t{binding.registerNumber} +
                         shiftOf(options.bindings, binding.registerClass, binding.space));
  claim.wishes.push_back(binding.registerNumber);
  return claim;
}

void placeUnits(const ir::Module& module, UnitKind kind, llvm::ArrayRef<UnitClaim> claims, const Options& options,
                Diagnostics& diagnostics) {
  if (!claims.empty()) UnitAllocator(module, kind, options, diagnostics).run(claims);
}

}  // namespace hlsl2x::link
