#include "editor/cursor.h"

#include <llvm/ADT/STLExtras.h>

#include "editor/declarations.h"
#include "editor/recording.h"

namespace hlsl2x::editor {
namespace {

struct CursorReached {};

std::shared_ptr<const SourceFile> withCursor(const SourceFile& original, Span replaced) {
  const llvm::StringRef text = original.text();
  return std::make_shared<SourceFile>(
      original.path().str(), (text.take_front(replaced.begin) + syntax::kCursorName + text.substr(replaced.end)).str());
}

}  // namespace

MarkedFile::MarkedFile(const SourceFile& original, Span replaced) : file(withCursor(original, replaced)), lexed(*file) {
  const LexedToken* token = lexed.firstFrom(replaced.begin);
  if (token->offset == replaced.begin && lexed.textOf(*token) == syntax::kCursorName) cursor = token;
}

std::unique_ptr<CursorRun> CursorRun::make(Files& files, const Shader& shader, const MarkedFile& marked) {
  const auto prepare = [&](bool skipsBodies, bool forcesBranch) {
    auto run = std::make_unique<CursorRun>(files, shader, marked.file);
    run->editing.skipsBodies = skipsBodies;
    run->editing.forcedFile = forcesBranch ? marked.file.get() : nullptr;
    run->editing.forcedOffset = marked.cursor->offset;
    return run;
  };
  std::unique_ptr<CursorRun> quick = prepare(true, true);
  if (!quick->reach()) return nullptr;
  // Only the other bodies can give a template its arguments. A forced branch can make a file include itself.
  const bool wentAstray = quick->found == Found::Nothing && quick->editing.lacksText;
  if (!(quick->isInPattern_ && quick->object && quick->object->isError()) && !wentAstray) return quick;
  std::unique_ptr<CursorRun> whole = prepare(wentAstray, !wentAstray);
  whole->reach();
  return whole;
}

bool CursorRun::reach() {
  if (!parse()) return false;
  cursor_ = unit().identifiers.find(syntax::kCursorName);
  try {
    analyse();
  } catch (const CursorReached&) {
    // `found` says what it is.
  }
  // Sema declares no parameter of a prototype, and nothing in a template that it does not read.
  if (const syntax::Token* at = found == Found::Nothing ? token() : nullptr;
      at && Declarations(unit()).find(at->location, cursor_))
    found = Found::NewName;
  if (!scope) scope = context().globalScope;
  context().scope = scope;
  return true;
}

void CursorRun::stopAt(const syntax::Identifier* name, Found what) {
  if (name != cursor_) return;
  found = what;
  scope = context().scope;
  isInPattern_ = context().checksPattern();
  throw CursorReached{};
}

void CursorRun::named(sema::Context&, const syntax::NamePart& part, sema::Scope* before, const sema::Symbol*) {
  if (part.identifier == cursor_) qualifier = before;
  stopAt(part.identifier, Found::Name);
}

void CursorRun::selected(sema::Context&, const syntax::Name& name, const ir::Type* type) {
  if (name.isQualified() || name.identifier() != cursor_) return;
  object = holderOfMembers(type);
  stopAt(cursor_, Found::Member);
}

void CursorRun::called(sema::Context& cx, const syntax::Expr& callee, const sema::Call& call, const ir::Expr*) {
  if (callee.name->identifier() != cursor_) return;
  if (call.object)
    selected(cx, *callee.name, call.object->type);
  else
    sema::lookup(cx, *callee.name);
}

const syntax::Token* CursorRun::token() const {
  const auto at = llvm::find_if(editing.tokens, [&](const syntax::Token& each) { return each.word() == cursor_; });
  return at == editing.tokens.end() ? nullptr : &*at;
}

std::vector<const syntax::Editing::MacroEvent*> CursorRun::macros() const {
  using Event = syntax::Editing::MacroEvent;
  const syntax::Token* at = token();
  const size_t position = at ? at - editing.tokens.data() : editing.tokens.size();
  std::vector<const Event*> visible;
  std::vector<bool> isSettled(unit().identifiers.size());
  for (const Event& event : llvm::reverse(editing.macros)) {
    if (event.before > position || !isOneOf(event.kind, Event::Kind::Defined, Event::Kind::Undefined) ||
        isSettled[event.name->id])
      continue;
    isSettled[event.name->id] = true;
    if (event.kind == Event::Kind::Defined && event.name != cursor_) visible.push_back(&event);
  }
  return visible;
}

}  // namespace hlsl2x::editor
