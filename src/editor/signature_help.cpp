#include "editor/builtins.h"
#include "editor/completion.h"
#include "editor/cursor.h"
#include "editor/declarations.h"
#include "editor/macros.h"

namespace hlsl2x::editor {
namespace {

using enum TokenKind;

struct OpenCall {
  const LexedToken* name;
  uint32_t argument;
};

/// The innermost call whose parentheses hold the offset.
std::optional<OpenCall> findOpenCall(const LexedFile& lexed, uint32_t offset) {
  uint32_t commas = 0;
  unsigned depth = 0;
  for (const LexedToken* at = lexed.before(lexed.firstFrom(offset));
       at && !isOneOf(at->kind, Semicolon, LeftBrace, RightBrace, DirectiveStart); at = lexed.before(at)) {
    if (at->is(EndOfLine)) {
      at = lexed.directiveOf(at);
      if (!at) break;
    }
    if (at->is(Comma) && depth == 0) ++commas;
    if (isOneOf(at->kind, RightParen, RightBracket)) ++depth;
    if (!isOneOf(at->kind, LeftParen, LeftBracket)) continue;
    if (depth != 0) {
      --depth;
      continue;
    }
    const LexedToken* name = at->is(LeftParen) ? lexed.before(at) : nullptr;
    if (const LexedToken* less =
            name && name->is(Greater) && !(at->flags & syntax::kAfterSpace) ? lexed.partnerOf(name) : nullptr)
      name = lexed.before(less);
    if (name && name->is(Word) && lexed.textOf(*name) != "return") return OpenCall{name, commas};
    commas = 0;
  }
  return std::nullopt;
}

std::vector<Signature> signaturesOfConstructor(const syntax::Identifier& type) {
  if (!type.builtin.isNumeric()) return {};
  const unsigned rows = type.builtin.rows, columns = std::max<unsigned>(type.builtin.columns, 1);
  const std::string scalar = type.text.drop_back(rows != 0 ? 3 : type.builtin.columns != 0 ? 1 : 0).str();
  std::vector<std::string> parameters;
  for (unsigned index = 0; index < (rows != 0 ? rows : columns); ++index)
    parameters.push_back(rows != 0 ? scalar + std::to_string(columns) + " row" + std::to_string(index)
                                   : scalar + " " + "xyzw"[index]);
  return {makeSignature(type.text.str(), parameters, "Any scalars and vectors that have as many components will do.")};
}

void addOverloads(const CursorRun& run, const syntax::Identifier* name, std::vector<Signature>& signatures) {
  sema::Context& cx = run.context();
  sema::Candidates candidates;
  if (run.found == CursorRun::Found::Member) {
    if (const sema::Record* record = cx.recordOf(run.object)) sema::gatherMembers(record->members, name, candidates);
  } else if (run.qualifier) {
    sema::gatherMembers(run.qualifier, name, candidates);
  } else {
    for (sema::Scope* scope = run.scope; scope && candidates.empty(); scope = scope->parent)
      if (scope->kind == sema::ScopeKind::Record) sema::gatherMembers(scope, name, candidates);
    if (candidates.empty()) sema::gatherOutwards(cx, name, candidates);
  }
  for (const sema::VisibleOverloads& visible : candidates)
    for (const sema::Overload& overload : visible.set->all())
      signatures.push_back(spellFunction(declarationOf(overload)));
}

std::vector<Signature> signaturesOfCallee(const CursorRun& run, llvm::StringRef name) {
  for (const syntax::Editing::MacroEvent* event : run.macros())
    if (event->name->text == name)
      if (std::optional<Signature> signature = signatureOf(*event->macro)) return {std::move(*signature)};
  if (run.found == CursorRun::Found::NewName) return {};

  std::vector<Signature> signatures;
  if (const syntax::Identifier* identifier = run.unit().identifiers.find(name))
    addOverloads(run, identifier, signatures);
  const bool isMethod = run.found == CursorRun::Found::Member;
  if (const Description* described = describeCall(name, isMethod, run.qualifier ? run.qualifier->prefix : "");
      described && !isMethod)
    llvm::append_range(signatures, signaturesOf(*described));
  else if (described && run.object->isObject())
    signatures = MethodTrials(run.shader.options).signaturesOf(run.object, *described);
  return signatures;
}

}  // namespace

std::optional<SignatureHelp> findSignatures(Files& files, const Shader& shader, const SourceFile& file,
                                            uint32_t offset) {
  const LexedFile lexed(file);
  const std::optional<OpenCall> call = findOpenCall(lexed, offset);
  if (!call) return std::nullopt;
  const llvm::StringRef name = lexed.textOf(*call->name);
  syntax::IdentifierTable names;
  const syntax::Identifier& word = *names.get(name);

  SignatureHelp help{.activeParameter = call->argument};
  if (llvm::StringRef scope; lexed.isAttributeName(call->name, scope)) {
    if (const Description* described =
            findDescription(Description::Kind::Attribute, scope.empty() ? name.str() : (scope + "::" + name).str()))
      help.signatures = signaturesOf(*described);
  } else if (word.builtin) {
    help.signatures = signaturesOfConstructor(word);
  } else if (const MarkedFile marked(file, LexedFile::spanOf(*call->name)); word.keyword == 0 && marked.cursor) {
    if (const std::unique_ptr<CursorRun> run = CursorRun::make(files, shader, marked))
      help.signatures = signaturesOfCallee(*run, name);
  }
  if (help.signatures.empty()) return std::nullopt;

  const auto fitting =
      llvm::find_if(help.signatures, [&](const Signature& each) { return each.parameters.size() > call->argument; });
  if (fitting != help.signatures.end()) {
    help.activeSignature = fitting - help.signatures.begin();
  } else if (const Signature& first = help.signatures.front(); first.label.ends_with("...)")) {
    help.activeParameter = first.parameters.size() - 1;
  }
  return help;
}

}  // namespace hlsl2x::editor
