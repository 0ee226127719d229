#include "sema/symbols.h"

namespace hlsl2x::sema {
namespace {

constexpr uint32_t kLargestUnindexedScope = 24;
constexpr size_t kLargestUnindexedOverloadSet = 16;

/// Types that convert to each other at no cost, such as a literal to any integer, change the hash alike.
uint32_t hashWith(uint32_t hash, const ir::Type* type) {
  const uint64_t identity = type->isNumeric() ? type->components() * 2 + (ir::isFloat(type->scalar) ? 1 : 0)
                                              : reinterpret_cast<uintptr_t>(type);
  // Without the top bit, it is none of the keys that a DenseMap keeps for itself.
  return ((hash + identity) * 0x9E3779B97F4A7C15) >> 33;
}

}  // namespace

void OverloadSet::add(Overload overload) {
  all_.push_back(overload);
  if (index_.use_count() > 1) index_ = std::make_shared<Index>(*index_);
  if (index_) return addToIndex(overload);
  if (all_.size() <= kLargestUnindexedOverloadSet) return;
  index_ = std::make_shared<Index>();
  for (const Overload& each : all_) addToIndex(each);
}

void OverloadSet::addToIndex(Overload overload) {
  if (overload.pattern) return index_->templates.push_back(overload);
  // Under each count of arguments, since a later declaration may give any parameter a default.
  uint32_t hash = 0;
  index_->byParameters[hash].push_back(overload);
  for (const Parameter& parameter : overload.callable->parameters) {
    hash = hashWith(hash, parameter.type.type);
    index_->byParameters[hash].push_back(overload);
  }
}

Overloads OverloadSet::closestTo(llvm::ArrayRef<const ir::Type*> types) const {
  if (!index_) return Overloads(all());
  uint32_t hash = 0;
  for (const ir::Type* type : types) hash = hashWith(hash, type);
  Overloads closest = index_->templates;
  if (const auto found = index_->byParameters.find(hash); found != index_->byParameters.end())
    closest.append(found->second);
  return closest;
}

Symbol* Scope::find(const syntax::Identifier* name) const {
  if (!mayHold(name)) return nullptr;
  if (index) return index->lookup(name);
  Symbol* symbol = newest;
  while (symbol && symbol->name != name) symbol = symbol->older;
  return symbol;
}

void Scope::add(Arena& arena, Symbol* symbol) {
  symbol->hidden = find(symbol->name);
  symbol->older = newest;
  newest = symbol;
  filter |= filterBit(symbol->name);
  if (index) {
    (*index)[symbol->name] = symbol;
  } else if (++size > kLargestUnindexedScope) {
    index = arena.make<llvm::DenseMap<const syntax::Identifier*, Symbol*>>();
    for (Symbol* each = newest; each; each = each->older) index->try_emplace(each->name, each);
  }
}

}  // namespace hlsl2x::sema
