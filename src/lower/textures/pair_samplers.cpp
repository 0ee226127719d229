#include "lower/textures/pair_samplers.h"

#include <algorithm>
#include <deque>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLExtras.h>

#include "ir/builder.h"
#include "ir/queries.h"
#include "ir/walk.h"
#include "link/bindings.h"
#include "link/opengl_units.h"
#include "link/shared_slots.h"
#include "lower/handles/linearise_resource_arrays.h"
#include "support/containers.h"

namespace hlsl2x::lower {
namespace {

using namespace ir;

HLSL2X_ERROR(UnboundedPair, "unbounded-pair", "'{0}' is an unbounded array, which cannot be bound to texture units");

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

/// The sampler whose pair with a texture has the texture's own name.
class UsualSamplers {
 public:
  explicit UsualSamplers(const Module& module) {
    for (const Variable* resource : module.resources) {
      if (!isSampler(resource) || resource->type->isArray()) continue;
      byRegister_.try_emplace({resource->binding->space, resource->binding->registerNumber}, resource);
      if (!first_ || (compares(first_) && !compares(resource))) first_ = resource;
    }
  }

  /// Null if the source declares no sampler, or the texture has its own.
  const Variable* of(const Variable* texture) const {
    if (texture->type->withoutArrays()->object.combined) return nullptr;
    return lookupOr(byRegister_, {texture->binding->space, texture->binding->registerNumber}, first_);
  }

 private:
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, const Variable*> byRegister_;
  const Variable* first_ = nullptr;
};

class Pairer {
 public:
  explicit Pairer(Context& context) : context_(context), b_(context.module), usual_(context.module) {}

  void run() {
    // An operation without a sampler can use any pair that the others need, so it comes after them.
    std::vector<Expr*> uses, borrowers;
    forEachExpr(context_.module, [&](Expr*& expr) {
      if (expr->is(ExprKind::Intrinsic) && !expr->operands.empty() && isSampledTexture(expr->operand(0)->type))
        (samplerOf(expr) || comparesTexels(expr) ? uses : borrowers).push_back(expr);
    });
    llvm::append_range(uses, borrowers);
    std::vector<Pair*> chosen;
    for (const Expr* use : uses) chosen.push_back(&pairFor(use));
    placePairs();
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

    const Variable* usual = usual_.of(texture);
    Variable* variable = texture;
    if (sampler ? sampler != usual : depth || compares(usual)) {
      const llvm::StringRef partner = sampler ? sampler->name : depth ? "shadow" : "texels";
      variable =
          module.addVariable(module.arena.save(texture->name + "_" + partner), type, Storage::Resource, texture->range);
    }
    variable->binding->hasSlot = true;
    variable->binding->pairedTexture = texture;
    variable->binding->pairedSampler = sampler;
    return pairs_.emplace_back(Pair{variable, type, sampler, depth});
  }

  /// A texture's register and options apply to the pair of its name, or else to its first.
  void placePairs() {
    link::SharedSlots* shared = link::sharedSlotsOf(context_.module);
    std::vector<link::UnitClaim> claims, others;
    for (const Variable* texture : context_.module.resources) {
      const auto found = byTexture_.find(texture);
      if (found == byTexture_.end()) continue;
      const auto* named = llvm::find_if(found->second, [&](const Pair* pair) { return pair->variable == texture; });
      for (const Pair* pair : found->second) {
        link::UnitClaim claim = link::claimFor(context_.module, *texture, context_.options);
        claim.slot = &pair->variable->binding->slot;
        claim.width = link::descriptorCount(pair->type);
        if (shared && pair->sampler) claim.identity += " with " + shared->identities.of(*pair->sampler);
        if (pair->depth) claim.identity += " compared";
        if (pair == (named != found->second.end() ? *named : found->second.front()))
          claims.push_back(std::move(claim));
        else
          others.push_back({texture, claim.slot, claim.width, claim.identity});
      }
    }
    llvm::append_range(claims, others);
    link::placeUnits(context_.module, link::UnitKind::Texture, claims, context_.options, context_.diagnostics);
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
  const UsualSamplers usual_;
  std::deque<Pair> pairs_;
  llvm::DenseMap<const Variable*, llvm::SmallVector<Pair*, 2>> byTexture_;
};

}  // namespace

void pairSamplers(Context& context) { Pairer(context).run(); }

void markPairedResources(Context& context) {
  for (const Variable* resource : context.module.resources)
    for (const Variable* part : {resource->binding->pairedTexture, resource->binding->pairedSampler})
      if (part && resource->binding->used) part->binding->used = true;
}

}  // namespace hlsl2x::lower
