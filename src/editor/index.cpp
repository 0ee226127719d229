#include "editor/index.h"

#include <llvm/ADT/STLExtras.h>

#include "editor/builtins.h"
#include "editor/lexed_file.h"
#include "syntax/preprocessor.h"

namespace hlsl2x::editor {
namespace {

bool comesFirst(const Use& left, const Use& right) {
  return std::tie(left.span.begin, left.isPasted, left.order) < std::tie(right.span.begin, right.isPasted, right.order);
}

bool takes(const syntax::Decl& function, size_t count) {
  const llvm::ArrayRef<syntax::Parameter> parameters = function.parameters;
  return count == parameters.size() || (count < parameters.size() && parameters[count].declarator.initialiser);
}

bool isParameterOfMacro(const LexedFile& lexed, const LexedToken* hash, llvm::StringRef word) {
  if (hash->directive() != syntax::Directive::Define || !hash[2].is(TokenKind::Word) ||
      !hash[3].is(TokenKind::LeftParen) || (hash[3].flags & syntax::kAfterSpace))
    return false;
  for (const LexedToken* at = hash + 4; !isOneOf(at->kind, TokenKind::RightParen, TokenKind::EndOfLine); ++at)
    if (lexed.textOf(*at) == word) return true;
  return false;
}

std::vector<Span> intersect(llvm::ArrayRef<Span> left, llvm::ArrayRef<Span> right) {
  std::vector<Span> both;
  while (!left.empty() && !right.empty()) {
    const Span common{std::max(left[0].begin, right[0].begin), std::min(left[0].end, right[0].end)};
    if (common.begin < common.end) both.push_back(common);
    (left[0].end < right[0].end ? left : right).consume_front();
  }
  return both;
}

}  // namespace

std::vector<Span> inactiveRegionsOf(const Run& run, FileId file) {
  const LexedFile lexed(*file);
  std::optional<std::vector<Span>> always;
  for (const auto& [entered, start] : run.editing.entries) {
    if (entered != file) continue;
    std::vector<Span> regions;
    for (const SourceRange& skipped : run.editing.skipped) {
      if (skipped.begin.id < start.id || skipped.begin.id - start.id > file->text().size()) continue;
      const LexedToken* endOfDirective = lexed.firstFrom(skipped.begin.id - start.id);
      while (!endOfDirective->is(TokenKind::EndOfLine)) ++endOfDirective;
      const uint32_t end = skipped.end.id - start.id;
      const Span lines{lexed.startOfNextLine(endOfDirective->offset),
                       end == file->text().size() ? end : lexed.startOfLine(end)};
      if (lines.begin < lines.end) regions.push_back(lines);
    }
    always = always ? intersect(*always, regions) : std::move(regions);
  }
  return std::move(always).value_or(std::vector<Span>());
}

Index::Index(const Recording& run) : run_(run), declarations_(run.unit()) {
  for (const sema::Symbol* symbol : run.symbols)
    if (const Declaration* declaration = declarations_.find(*symbol);
        declaration && !symbol->is(sema::SymbolKind::Dependent))
      symbols_.try_emplace(declaration, symbol);
  linkRedeclarations();
  addMacros();
  for (const Declaration& declaration : declarations_.all()) {
    if (!declaration.name) continue;
    add(declaration.location, declaration.name, declarations_.find(declaration.location, declaration.name), true);
    if (declaration.kind == SymbolKind::Function) addNamesInStrings(declaration);
  }
  addNames();
  sortUses();
  for (const FileId file : run.sources().dependencies()) addUnreadMacroMentions(file);
}

const Declaration* Index::firstOf(const Declaration* declaration) const {
  while (const Declaration* earlier = earlier_.lookup(declaration)) declaration = earlier;
  return declaration;
}

void Index::link(const Declaration* later, const Declaration* earlier) {
  if (later && earlier && firstOf(later) != firstOf(earlier)) earlier_[firstOf(later)] = firstOf(earlier);
}

void Index::linkRedeclarations() {
  llvm::DenseMap<const sema::Callable*, const Declaration*> firsts;
  for (const auto& [decl, callable] : run_.functions) {
    const Declaration* declaration = declarations_.find(*decl);
    link(declaration, firsts.try_emplace(callable, declaration).first->second);
  }
  // A template's definition or specialisation is known to be one only from the instance that takes it.
  for (const Recording::Called& call : run_.calls)
    if (call.chosen && call.chosen->origin)
      link(declarations_.find(*call.chosen->declaration), declarations_.find(*call.chosen->origin->first.declaration));

  llvm::DenseMap<uint32_t, SourceLocation> repeats;
  for (const auto& [location, earlier] : run_.repeats) repeats[location.id] = earlier;
  for (const Declaration& each : declarations_.all())
    if (const SourceLocation earlier = repeats.lookup(each.location.id))
      link(&each, declarations_.find(earlier, each.name));

  for (const auto& [location, symbol] : run_.names) {
    const Declaration* later = declarations_.find(location, symbol->name);
    if (!later || !later->refersBack() || earlier_.contains(later)) continue;
    if (!symbol->is(sema::SymbolKind::Functions)) {
      link(later, declarations_.find(*symbol));
      continue;
    }
    for (const sema::Overload& overload : symbol->overloads->all())
      if (!earlier_.contains(later) && declarationOf(overload).parameters.size() == later->decl->parameters.size() &&
          !later->decl->templates.empty())
        link(later, declarations_.find(declarationOf(overload)));
  }
}

void Index::add(SourceLocation location, const syntax::Identifier* name, Use::Meaning meaning, bool isDeclaration) {
  const auto [file, offset] = run_.sources().writtenAt(location);
  if (!run_.isEditable(file) || name->text == syntax::kMissingName) return;
  const llvm::StringRef rest = file->text().substr(offset);
  const auto length = static_cast<uint32_t>(name->text.size());
  const bool isWritten =
      rest.starts_with(name->text) && !llvm::isAlnum(rest.data()[length]) && rest.data()[length] != '_';
  const uint32_t end = isWritten ? offset + length : LexedFile(*file).endOfTokenAt(offset);
  std::vector<Use>& uses = uses_[file];
  uses.push_back({file, {offset, end}, name, meaning, isDeclaration, !isWritten, static_cast<uint32_t>(uses.size())});
}

void Index::addSymbol(SourceLocation location, const sema::Symbol& symbol) {
  if (const Declaration* declared = declarations_.find(location, symbol.name); declared && declared->refersBack())
    return;
  if (!symbol.is(sema::SymbolKind::Functions)) {
    if (const Declaration* declaration = declarations_.find(symbol)) add(location, symbol.name, declaration);
    return;
  }
  const Recording::Called* call = callsByPlace_.lookup({location.id, symbol.name});
  if (call && (call->chosen || call->isBuiltin)) return;
  // No overload has been chosen, so the name stands for each that may be meant.
  const llvm::ArrayRef<sema::Overload> overloads = symbol.overloads->all();
  const auto fits = [&](const sema::Overload& each) { return call && takes(declarationOf(each), call->argumentCount); };
  const bool anyFits = llvm::any_of(overloads, fits);
  for (const sema::Overload& overload : overloads)
    if (const Declaration* declaration = declarations_.find(declarationOf(overload));
        declaration && (!anyFits || fits(overload)))
      add(location, symbol.name, declaration);
}

void Index::addNames() {
  for (const Recording::Called& call : run_.calls) {
    const syntax::NamePart& callee = *call.callee;
    const Recording::Called*& known = callsByPlace_[{callee.location.id, callee.identifier}];
    if (!known || call.chosen) known = &call;
    if (const Declaration* declaration = call.chosen ? declarations_.find(*call.chosen->declaration) : nullptr)
      add(callee.location, callee.identifier, declaration);
    else if (call.isBuiltin &&
             (!sema::isError(call.result) || describeCall(callee.identifier->text, call.object != nullptr)))
      add(callee.location, callee.identifier, &call);
  }
  for (const auto& [location, symbol] : run_.names) addSymbol(location, *symbol);
  for (const Recording::Selected& selected : run_.members) {
    const syntax::NamePart& member = *selected.member;
    if (selected.object->isNumeric()) {
      add(member.location, member.identifier, &selected);
    } else if (const sema::Record* record = run_.context().recordOf(holderOfMembers(selected.object))) {
      const sema::Symbol* symbol = sema::lookupMember(record->members, member.identifier);
      if (symbol && symbol->location)
        addSymbol(member.location, *symbol);
      else if (symbol)
        add(member.location, member.identifier, &selected);
    }
  }
}

/// A hull shader names its patch constant function in a string.
void Index::addNamesInStrings(const Declaration& function) {
  for (const syntax::Attribute& attribute : function.decl->attributes) {
    if (!attribute.name.equals_insensitive("patchconstantfunc") || attribute.arguments.size() != 1 ||
        !attribute.arguments[0]->is(syntax::ExprKind::String))
      continue;
    const syntax::Identifier* name = run_.unit().identifiers.find(*attribute.arguments[0]->text);
    const sema::Symbol* symbol = name ? sema::lookupMember(run_.context().globalScope, name) : nullptr;
    if (symbol) addSymbol({attribute.arguments[0]->location.id + 1}, *symbol);
  }
}

void Index::addMacros() {
  for (const MacroEvent& event : run_.editing.macros)
    if (event.kind == MacroEvent::Kind::Defined) firstDefinitions_.try_emplace(event.name, &event);
  for (const MacroEvent& event : run_.editing.macros)
    add(event.location, event.name, &event, event.kind == MacroEvent::Kind::Defined);
}

/// The preprocessor never reads a skipped branch, or the body of a macro that is not used.
void Index::addUnreadMacroMentions(FileId file) {
  if (!run_.isEditable(file)) return;
  const LexedFile lexed(*file);
  const std::vector<Span> regions = inactiveRegionsOf(run_, file);
  llvm::ArrayRef<Span> inactive = regions;
  std::vector<Use> added;
  const LexedToken* hash = nullptr;
  for (const LexedToken& token : lexed.tokens()) {
    if (token.is(TokenKind::DirectiveStart)) hash = &token;
    if (token.is(TokenKind::EndOfLine)) hash = nullptr;
    while (!inactive.empty() && inactive[0].end <= token.offset) inactive.consume_front();
    if (!token.is(TokenKind::Word) ||
        (hash ? &token == hash + 1 : inactive.empty() || token.offset < inactive[0].begin))
      continue;
    const MacroEvent* definition = firstDefinitions_.lookup(run_.unit().identifiers.find(lexed.textOf(token)));
    if (!definition || !usesAt(file, token.offset).empty() ||
        (hash && isParameterOfMacro(lexed, hash, definition->name->text)))
      continue;
    const bool defines = hash && hash->directive() == syntax::Directive::Define && &token == hash + 2;
    added.push_back({file, LexedFile::spanOf(token), definition->name, definition, defines});
  }
  if (added.empty()) return;
  const std::vector<Use> read = std::exchange(uses_[file], {});
  std::merge(read.begin(), read.end(), added.begin(), added.end(), std::back_inserter(uses_[file]), comesFirst);
}

void Index::sortUses() {
  for (auto& [file, uses] : uses_) {
    llvm::sort(uses, [](const Use& left, const Use& right) { return comesFirst(left, right); });
    // A macro's body and a template give the same meaning again with each use.
    const auto meansTheSame = [](const Use& left, const Use& right) {
      return left.span == right.span && left.name == right.name && left.meaning.index() == right.meaning.index() &&
             left.as<Declaration>() == right.as<Declaration>();
    };
    uses.erase(std::unique(uses.begin(), uses.end(), meansTheSame), uses.end());
  }
}

llvm::ArrayRef<Use> Index::usesIn(FileId file) const {
  const auto found = uses_.find(file);
  if (found == uses_.end()) return {};
  return found->second;
}

llvm::ArrayRef<Use> Index::usesAt(FileId file, uint32_t offset) const {
  const llvm::ArrayRef<Use> uses = usesIn(file);
  const Use* end = llvm::partition_point(uses, [&](const Use& each) { return each.span.begin <= offset; });
  if (end == uses.begin() || end[-1].span.end < offset) return {};
  return {llvm::partition_point(uses, [&](const Use& each) { return each.span.begin < end[-1].span.begin; }), end};
}

const syntax::Macro* Index::macroOf(const MacroEvent& event) const {
  const MacroEvent* first = firstDefinitions_.lookup(event.name);
  return event.macro ? event.macro : first ? first->macro : nullptr;
}

FilePlace Index::placeOf(const syntax::Macro& macro) const {
  return macro.name ? run_.sources().writtenAt(macro.origin.locationOf(*macro.name)) : FilePlace();
}

/// The name comes first, so that `usesOf` can pass over other names quickly.
std::string Index::identityOf(const Use& use) const {
  const std::string name = use.name->text.str() + " ";
  if (const auto* declaration = use.as<Declaration>()) {
    const FilePlace place = run_.sources().writtenAt(firstOf(declaration)->location);
    return name + place.file->path().str() + ":" + std::to_string(place.offset);
  }
  if (const auto* event = use.as<MacroEvent>()) {
    // The branches of an #if often define one macro each in its own way, so all those of one file count as one.
    const syntax::Macro* macro = macroOf(*event);
    const FileId file = macro ? placeOf(*macro).file : nullptr;
    return name + "#" + (run_.isEditable(file) ? file->path().str() : "");
  }
  const auto* call = use.as<Recording::Called>();
  return name + (!call ? "member" : call->object ? "method" : "intrinsic");
}

std::vector<const Use*> Index::usesOf(llvm::StringRef identity) const {
  const syntax::Identifier* name = run_.unit().identifiers.find(identity.split(' ').first);
  std::vector<const Use*> found;
  for (const FileId file : run_.sources().dependencies())
    for (const Use& use : usesIn(file))
      if (use.name == name && (found.empty() || found.back()->file != file || found.back()->span != use.span) &&
          identityOf(use) == identity)
        found.push_back(&use);
  return found;
}

SymbolKind Index::kindOf(const Use& use) const {
  if (const auto* declaration = use.as<Declaration>()) return firstOf(declaration)->kind;
  if (use.as<MacroEvent>()) return SymbolKind::Macro;
  if (const auto* call = use.as<Recording::Called>()) return call->object ? SymbolKind::Method : SymbolKind::Intrinsic;
  return use.as<Recording::Selected>()->object->isNumeric() ? SymbolKind::Swizzle : SymbolKind::Field;
}

}  // namespace hlsl2x::editor
