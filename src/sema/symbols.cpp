#include "sema/symbols.h"

namespace hlsl2x::sema {
namespace {

constexpr uint32_t kLargestUnindexedScope = 24;

}  // namespace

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
