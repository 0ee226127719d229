#include "lower/textures/pair_samplers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/binding_support.h"
#include "link/bindings.h"
#include "lower/handles/linearise_resource_arrays.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(UnboundedPair, "unbounded-pair", "'{0}' is an unbounded array, which cannot be bound to texture units");

HLSL2X_ERROR(OutOfUnits, "texture-units", "'{0}' does not fit in the {1} texture units that the target guarantees");

/// The units that are kept for pairs outside the grid, and how many of them each stage before the rasteriser starts
/// with.
constexpr uint32_t kPrivateUnits = 24;
constexpr uint32_t kUnitsOfEarlyStage = 4;

bool isSampledTexture(const Type* type) {
  type = type->withoutArrays();
  return type->is(ObjectKind::Texture) && !type->object.writable();
}

bool compares(const Variable* sampler) {
  return sampler && sampler->type->withoutArrays()->is(ObjectKind::ComparisonSampler);
}

bool isSampler(const Variable* variable) {
  return variable->type->withoutArrays()->is(ObjectKind::Sampler) || compares(variable);
}

uint32_t widthOf(const Variable* resource) {
  return resource ? std::max(link::descriptorCount(resource->type), 1u) : 1;
}

/// Units form a grid, with a row of all the declared textures for each declared sampler. Row 0 has each texture's
/// usual sampler, and the last row has none.
class UnitGrid {
 public:
  UnitGrid(const Module& module, const Options& options, Stage stage, uint32_t unitCount)
      : unitCount_(unitCount), stage_(stage) {
    std::vector<const Variable*> textures;
    bool hasSamplerArrays = false;
    for (const Variable* resource : module.resources) {
      if (isSampledTexture(resource->type)) textures.push_back(resource);
      if (!isSampler(resource)) continue;
      hasSamplerArrays |= resource->type->isArray();
      if (!resource->type->isArray()) addSampler(resource);
    }
    placeTextures(textures, options.bindings);
    const uint64_t wanted = uint64_t{rowWidth_} * (lastRow() + 1);
    const bool fits = wanted <= unitCount && !hasSamplerArrays;
    sharedUnits_ = std::min<uint64_t>(wanted, fits ? unitCount : unitCount - kPrivateUnits);
  }

  /// Null if the source declares no sampler.
  const Variable* usualSampler(const Variable* texture) const {
    const Variable* twin = byRegister_.lookup({texture->binding->space, texture->binding->registerNumber});
    return twin ? twin : firstSampler_;
  }

  std::optional<uint32_t> rowOf(const Variable* texture, const Variable* sampler, bool depth) const {
    const Variable* usual = texture->type->withoutArrays()->object.combined ? nullptr : usualSampler(texture);
    if (!sampler) return depth || compares(usual) ? lastRow() : 0;
    if (sampler->type->isArray()) return std::nullopt;
    const uint32_t count = samplerRanks_.size();
    return (samplerRanks_.lookup(sampler) + count - samplerRanks_.lookup(usual)) % count;
  }

  /// None if the pair lies outside the units that all stages share.
  std::optional<uint32_t> sharedUnit(const Variable* texture, std::optional<uint32_t> row) const {
    const uint64_t unit = uint64_t{row.value_or(0)} * rowWidth_ + columns_.lookup(texture);
    return row && unit + widthOf(texture) <= sharedUnits_ ? std::optional<uint32_t>(unit) : std::nullopt;
  }

  bool isLastStage() const { return stage_ != Stage::Vertex && !readsPrimitives(stage_); }

  /// The last stage counts upwards. The earlier stages count down from the top, each from a start of its own.
  std::optional<uint32_t> takePrivateUnits(uint32_t width) {
    const uint32_t top = unitCount_ - (isLastStage() ? 0 : static_cast<uint32_t>(stage_) * kUnitsOfEarlyStage);
    if (uint64_t{sharedUnits_} + privateUnits_ + width > top) return std::nullopt;
    privateUnits_ += width;
    return isLastStage() ? sharedUnits_ + privateUnits_ - width : top - privateUnits_;
  }

  uint32_t unitCount() const { return unitCount_; }

 private:
  uint32_t lastRow() const { return std::max(samplerRanks_.size(), 1u); }

  void addSampler(const Variable* sampler) {
    samplerRanks_.try_emplace(sampler, samplerRanks_.size());
    byRegister_.try_emplace({sampler->binding->space, sampler->binding->registerNumber}, sampler);
    if (!firstSampler_ || (compares(firstSampler_) && !compares(sampler))) firstSampler_ = sampler;
  }

  /// A texture's column is its register number, unless that is taken or too high.
  void placeTextures(llvm::ArrayRef<const Variable*> textures, const BindingOptions& options) {
    link::TakenNumbers taken;
    for (const Variable* texture : textures) {
      const Binding& binding = *texture->binding;
      const std::optional<DescriptorSlot> slot = link::overrideOf(options, binding);
      const auto fits = [&](uint64_t column) { return column + widthOf(texture) <= unitCount_ - kPrivateUnits; };
      uint32_t wish = binding.registerNumber + link::shiftOf(options, 't', binding.space);
      if (texture->annotations->binding) wish = texture->annotations->binding->binding;
      if (slot) wish = slot->binding;
      if (!fits(wish)) wish = binding.registerNumber;
      if (!fits(wish) || !taken.isFree(wish, widthOf(texture))) continue;
      taken.take(wish, widthOf(texture));
      columns_[texture] = wish;
    }
    for (const Variable* texture : textures) {
      if (!columns_.contains(texture)) columns_[texture] = taken.takeFree(widthOf(texture));
      rowWidth_ = std::max(rowWidth_, columns_[texture] + widthOf(texture));
    }
  }

  const uint32_t unitCount_;
  const Stage stage_;
  llvm::DenseMap<const Variable*, uint32_t> columns_, samplerRanks_;
  llvm::DenseMap<std::pair<uint32_t, uint32_t>, const Variable*> byRegister_;
  const Variable* firstSampler_ = nullptr;
  uint32_t rowWidth_ = 0, sharedUnits_ = 0, privateUnits_ = 0;
};

class Pairer {
 public:
  Pairer(Context& context, uint32_t unitCount)
      : context_(context),
        b_(context.module),
        stage_(context.module.entryPoints.front()->stage),
        grid_(context.module, context.options, stage_, unitCount) {}

  void run() {
    // An operation without a sampler can borrow any pair that the others need, so it comes after them.
    std::vector<Expr*> uses, borrowers;
    forEachExpr(context_.module, [&](Expr*& expr) {
      if (expr->is(ExprKind::Intrinsic) && !expr->operands.empty() && isSampledTexture(expr->operand(0)->type))
        (samplerOf(expr) || comparesTexels(expr) ? uses : borrowers).push_back(expr);
    });
    llvm::append_range(uses, borrowers);
    std::vector<Pair*> chosen;
    for (const Expr* use : uses) chosen.push_back(&pairFor(use));
    placeRemainingPairs();
    for (const Pair& pair : pairs_) pair.variable->type = pair.type;
    for (const auto [use, pair] : llvm::zip(uses, chosen)) redirect(use, pair->variable);
  }

 private:
  struct Pair {
    Variable* variable;
    const Type* type;
    const Variable* sampler;
    bool depth;
  };

  static Expr* samplerOf(const Expr* use) {
    return takesTexOperands(use->intrinsic) ? use->given(Tex::Sampler) : nullptr;
  }
  static bool comparesTexels(const Expr* use) { return takesTexOperands(use->intrinsic) && use->given(Tex::Compare); }

  Pair& pairFor(const Expr* use) {
    Variable* texture = rootVariable(use->operand(0));
    const Variable* sampler = samplerOf(use) ? rootVariable(samplerOf(use)) : nullptr;
    const bool depth = comparesTexels(use) || compares(sampler);
    const bool onlyAsksSize = !takesTexOperands(use->intrinsic);
    auto& known = byTexture_[texture];
    for (Pair* pair : known) {
      const bool lends = !sampler && widthOf(pair->sampler) == 1 && (onlyAsksSize || pair->depth == depth);
      if (lends || (pair->sampler == sampler && pair->depth == depth)) return *pair;
    }
    for (const Variable* part : {static_cast<const Variable*>(texture), sampler})
      if (part && link::descriptorCount(part->type) == 0)
        context_.diagnostics.fatal(use->range, UnboundedPair, part->name);
    return *known.emplace_back(&makePair(texture, sampler, depth));
  }

  Pair& makePair(Variable* texture, const Variable* sampler, bool depth) {
    Module& module = context_.module;
    Object object = texture->type->withoutArrays()->object;
    object.combined = true;
    object.depth = depth;
    const uint32_t width = widthOf(texture) * widthOf(sampler);
    const Type* type = module.objectType(object, texture->type->withoutArrays()->element);
    if (texture->type->isArray() || (sampler && sampler->type->isArray())) type = module.arrayType(type, width);

    const std::optional<uint32_t> row = grid_.rowOf(texture, sampler, depth);
    const std::optional<uint32_t> sharedUnit = grid_.sharedUnit(texture, row);
    // A uniform of one name has one unit in all stages, so one that a stage keeps to itself is named after it.
    const bool isMarked = !sharedUnit && !grid_.isLastStage();
    Variable* variable = texture;
    if (row != 0u || isMarked) {
      const llvm::StringRef partner = row == 0u ? "" : sampler ? sampler->name : depth ? "shadow" : "texels";
      const llvm::StringRef name = module.arena.save(texture->name + (partner.empty() ? "" : "_") + partner +
                                                     (isMarked ? "_" + describe(stage_) : ""));
      variable = module.addVariable(name, type, Storage::Resource, texture->range);
    }
    if (const std::optional<uint32_t> unit = sharedUnit ? sharedUnit : grid_.takePrivateUnits(width)) {
      link::setSlot(*variable->binding, {0, *unit});
      taken_.take(*unit, width);
    }
    variable->binding->pairedTexture = texture;
    variable->binding->pairedSampler = sampler;
    return pairs_.emplace_back(Pair{variable, type, sampler, depth});
  }

  /// A compute shader is alone in its program, so it may also have the shared units that it leaves unused.
  void placeRemainingPairs() {
    for (const Pair& pair : pairs_) {
      Binding& binding = *pair.variable->binding;
      if (binding.hasSlot) continue;
      const uint32_t width = link::descriptorCount(pair.type);
      if (stage_ != Stage::Compute || taken_.findFree(width) + width > grid_.unitCount())
        context_.diagnostics.fatal(binding.pairedTexture->range, OutOfUnits, binding.pairedTexture->name,
                                   grid_.unitCount());
      link::setSlot(binding, {0, taken_.takeFree(width)});
    }
  }

  void redirect(Expr* use, Variable* pair) {
    const auto indexOf = [](const Expr* handle) {
      return handle && handle->is(ExprKind::Index) ? handle->operand(1) : nullptr;
    };
    Expr* textureIndex = indexOf(use->operand(0));
    Expr* samplerIndex = indexOf(samplerOf(use));
    Expr* index = samplerIndex ? samplerIndex : textureIndex;
    b_.at(use);
    if (textureIndex && samplerIndex)
      index = linearIndex(b_, textureIndex, widthOf(pair->binding->pairedSampler), samplerIndex);
    if (!index && pair->type->isArray()) index = b_.i32(0);
    use->operand(0) = index ? b_.index(b_.use(pair), index) : b_.use(pair);
    if (samplerOf(use)) use->operand(Tex::Sampler) = b_.absent();
  }

  Context& context_;
  Builder b_;
  const Stage stage_;
  UnitGrid grid_;
  link::TakenNumbers taken_;
  std::deque<Pair> pairs_;
  llvm::DenseMap<const Variable*, llvm::SmallVector<Pair*, 2>> byTexture_;
};

}  // namespace

void pairSamplers(Context& context, uint32_t unitCount) { Pairer(context, unitCount).run(); }

void markPairedResources(Context& context) {
  for (const Variable* resource : context.module.resources)
    for (const Variable* part : {resource->binding->pairedTexture, resource->binding->pairedSampler})
      if (part && resource->binding->used) part->binding->used = true;
}

}  // namespace hlsl2x::lower
