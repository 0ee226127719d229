#include "syntax/scopes.h"

#include <llvm/ADT/STLExtras.h>

#include "support/platform/stack.h"

namespace hlsl2x::syntax {

void Scopes::begin(const Identifier* space, const Identifier* type) {
  enter(Kind::Namespace, arena_.make<SymbolTable>());
  enter(Kind::Namespace, declareWithMembers(space, Symbol::Kind::Namespace));
  declare(type, {Symbol::Kind::Type});
  state_.frames.pop_back();
}

void Scopes::goOnFrom(const Snapshot& snapshot) {
  arena_.goOnFrom(snapshot.tables);
  state_ = snapshot.state;
}

Scopes::Snapshot Scopes::snapshot() { return {arena_.snapshot(), state_}; }

SymbolTable* Scopes::tableOf(Frame& frame) {
  if (!frame.table) frame.table = arena_.make<SymbolTable>();
  return frame.table;
}

Scopes::Frame& Scopes::declaringFrame() {
  return *std::find_if(state_.frames.rbegin(), state_.frames.rend(),
                       [](const Frame& frame) { return frame.kind != Kind::TemplateHeader; });
}

bool Scopes::isInRecord() const {
  return llvm::any_of(state_.frames, [](const Frame& frame) { return frame.kind == Kind::Record; });
}

void Scopes::declare(const Identifier* name, Symbol symbol) {
  symbol.isTemplate |= state_.frames.back().kind == Kind::TemplateHeader;
  if (symbol.kind == Symbol::Kind::Value) {
    name->namesValue = true;
    if (!symbol.isTemplate && !name->inScopes && !name->builtin && state_.frames.back().kind != Kind::Record) return;
  }
  name->inScopes = true;
  Frame& frame = declaringFrame();
  name->namesMemberTemplate |= symbol.isTemplate && frame.kind == Kind::Record;
  Symbol& slot = state_.symbols[{tableOf(frame), name}];
  if (slot.kind == symbol.kind) {
    symbol.isTemplate |= slot.isTemplate;
    if (slot.members) symbol.members = slot.members;
  }
  slot = symbol;
}

SymbolTable* Scopes::declareWithMembers(const Identifier* name, Symbol::Kind kind) {
  declare(name, {kind});
  SymbolTable* outer = declaringFrame().table;
  Symbol& symbol = state_.symbols[{outer, name}];
  if (!symbol.members) symbol.members = arena_.make<SymbolTable>();
  return symbol.members;
}

void Scopes::declareTemplateParameter(const Identifier* name, Symbol symbol) {
  name->inScopes = true;
  state_.symbols[{tableOf(state_.frames.back()), name}] = symbol;
}

void Scopes::use(SymbolTable* table) {
  if (!table) return;
  SymbolTable* user = tableOf(state_.frames.back());
  for (const SymbolTable::Link* link = user->links; link; link = link->next)
    if (link->table == table) return;
  user->links = arena_.make<SymbolTable::Link>(table, user->links);
}

Symbol Scopes::search(SymbolTable* table, const Identifier* name) {
  HLSL2X_ENSURE_STACK(search(table, name));
  if (!table || std::exchange(table->lastSearch, state_.searchCount) == state_.searchCount) return {};
  if (const auto found = state_.symbols.find({table, name}); found != state_.symbols.end()) return found->second;
  for (const SymbolTable::Link* link = table->links; link; link = link->next)
    if (const Symbol symbol = search(link->table, name); symbol.kind != Symbol::Kind::Unknown) return symbol;
  return {};
}

Symbol Scopes::builtin(const Identifier* name) const {
  if (name->builtin && (state_.usesVk || !name->builtin.inVk)) return {Symbol::Kind::Type, name->builtin.isTemplate};
  return {name->namesValue ? Symbol::Kind::Value : Symbol::Kind::Unknown};
}

Symbol Scopes::find(const Identifier* name, bool qualifies) {
  if (name->inScopes) {
    ++state_.searchCount;
    for (const Frame& frame : llvm::reverse(state_.frames)) {
      const Symbol symbol = search(frame.table, name);
      if (symbol.kind > (qualifies ? Symbol::Kind::Value : Symbol::Kind::Unknown)) return symbol;
    }
  }
  return builtin(name);
}

Symbol Scopes::findIn(SymbolTable* table, const Identifier* name) {
  ++state_.searchCount;
  return search(table, name);
}

Symbol Scopes::findGlobal(const Identifier* name) {
  const Symbol symbol = findIn(state_.frames.front().table, name);
  return symbol.kind == Symbol::Kind::Unknown ? builtin(name) : symbol;
}

Symbol Scopes::find(llvm::ArrayRef<NamePart> parts, bool global) {
  if (parts.empty()) return {};
  Symbol symbol = global ? findGlobal(parts[0].identifier) : find(parts[0].identifier, parts.size() > 1);
  for (const NamePart& part : parts.drop_front()) symbol = findIn(symbol.members, part.identifier);
  return symbol;
}

}  // namespace hlsl2x::syntax
