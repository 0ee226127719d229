#include "editor/outline.h"

#include <llvm/ADT/STLExtras.h>

#include "editor/lexed_file.h"
#include "editor/macros.h"

namespace hlsl2x::editor {
namespace {

/// Nests symbols under those of their declarations' parents.
class SymbolTree {
 public:
  SymbolTree(const Run& run, FileId file) : run_(run), file_(file) {}

  void add(const Declaration& declaration) {
    if (!declaration.name || declaration.isInFunction() || declaration.kind == SymbolKind::TemplateParameter) return;
    const std::optional<Span> name = spanOf(declaration.location);
    if (!name) return;
    const bool isWhole = declaration.kind != SymbolKind::Enumerator && declaration.decl->declarators.size() <= 1;
    Span whole =
        (isWhole || declaration.kind == SymbolKind::Enum ? spanOf(declaration.decl->range) : name).value_or(*name);
    whole = {std::min(whole.begin, name->begin), std::max(whole.end, name->end)};
    // A file that is included twice declares the same names again.
    if (!seen_.insert({name->begin, declaration.name}).second) return;

    while (!open_.empty() && !isInside(declaration, open_.back().first)) open_.pop_back();
    std::vector<DocumentSymbol>& siblings = open_.empty() ? symbols : open_.back().second->children;
    siblings.push_back({declaration.name->text.str(), spell(declaration), declaration.kind, whole, *name});
    open_.emplace_back(&declaration, &siblings.back());
  }

  std::vector<DocumentSymbol> symbols;

 private:
  static bool isInside(const Declaration& inner, const Declaration* outer) {
    return inner.parent && (inner.parent == outer || isInside(*inner.parent, outer));
  }

  std::optional<Span> spanOf(SourceRange range) const {
    const SourceManager& sources = run_.sources();
    if (!range.begin || sources.writtenAt(sources.outsideMacros(range.begin)).file != file_) return std::nullopt;
    return run_.placeOf(range).span;
  }

  const Run& run_;
  FileId file_;
  std::vector<std::pair<const Declaration*, DocumentSymbol*>> open_;
  llvm::DenseSet<std::pair<uint32_t, const syntax::Identifier*>> seen_;
};

SemanticToken tokenOf(const Index& index, const Use& use) {
  SemanticToken token{use.span, index.kindOf(use), use.isDeclaration};
  token.isBuiltin = use.as<Recording::Called>() != nullptr;
  const Declaration* declaration = use.as<Declaration>();
  if (!declaration || isOneOf(token.kind, SymbolKind::Typedef, SymbolKind::TemplateParameter)) return token;
  token.isStatic = declaration->has(syntax::Modifier::Static);
  const sema::Symbol* symbol = index.symbolOf(declaration);
  token.isReadOnly = token.kind == SymbolKind::Enumerator ||
                     (symbol && (symbol->type.isConst ||
                                 isOneOf(symbol->kind, sema::SymbolKind::BufferMember, sema::SymbolKind::Contents)));
  return token;
}

/// The `;` or `,` that ends a declarator, if it is on the name's line; otherwise the name.
const LexedToken* endOfDeclarator(const LexedToken* name) {
  unsigned depth = 0;
  for (const LexedToken* at = name + 1; !at->is(TokenKind::EndOfFile) && !(at->flags & syntax::kStartsLine); ++at) {
    if (isOneOf(at->kind, TokenKind::LeftParen, TokenKind::LeftBrace)) ++depth;
    if (isOneOf(at->kind, TokenKind::RightParen, TokenKind::RightBrace) && depth-- == 0) break;
    if (depth == 0 && isOneOf(at->kind, TokenKind::Semicolon, TokenKind::Comma)) return at;
  }
  return name;
}

}  // namespace

std::vector<DocumentSymbol> findDocumentSymbols(const Index& index, FileId file) {
  SymbolTree tree(index.run(), file);
  for (const Declaration& declaration : index.declarations().all()) tree.add(declaration);
  for (const Use& use : index.usesIn(file)) {
    const MacroEvent* event = use.isDeclaration ? use.as<MacroEvent>() : nullptr;
    if (event && index.run().sources().writtenAt(event->location) == FilePlace{file, use.span.begin})
      tree.symbols.push_back({use.name->text.str(), spell(*event->macro), SymbolKind::Macro, use.span, use.span});
  }
  llvm::sort(tree.symbols, [](const DocumentSymbol& left, const DocumentSymbol& right) {
    return std::tie(left.nameSpan, left.name) < std::tie(right.nameSpan, right.name);
  });
  return std::move(tree.symbols);
}

std::vector<SemanticToken> findSemanticTokens(const Index& index, FileId file) {
  const LexedFile lexed(*file);
  std::vector<SemanticToken> tokens;
  llvm::ArrayRef<Use> uses = index.usesIn(file);
  for (const LexedToken& word : lexed.tokens()) {
    if (!word.is(TokenKind::Word) || (word.flags & syntax::kSpliced)) continue;
    uses = uses.drop_while([&](const Use& each) { return each.span.begin < word.offset; });
    if (!uses.empty() && uses.front().span.begin == word.offset && !uses.front().isPasted) {
      tokens.push_back(tokenOf(index, uses.front()));
      continue;
    }
    const syntax::Identifier* name = index.run().unit().identifiers.find(lexed.textOf(word));
    if (name && name->builtin && !name->builtin.isEffectObject())
      tokens.push_back({.span = LexedFile::spanOf(word), .kind = SymbolKind::BuiltinType, .isBuiltin = true});
    else if (llvm::StringRef scope; !(&word)[1].is(TokenKind::ColonColon) && lexed.isAttributeName(&word, scope))
      tokens.push_back({LexedFile::spanOf(word), SymbolKind::Attribute});
  }
  return tokens;
}

std::vector<InlayHint> findInlayHints(const Run& run, const Placements& placements, FileId file) {
  const LexedFile lexed(*file);
  std::vector<InlayHint> hints;
  for (const auto& [name, all] : placements) {
    const FilePlace place = run.sources().writtenAt({name});
    if (place.file != file || run.sources().outsideMacros({name}).id != name) continue;
    const LexedToken* end = endOfDeclarator(lexed.firstFrom(place.offset));
    hints.push_back({LexedFile::spanOf(*end).end, describe(all.front()), "In bytes, in " + all.front().buffer});
  }
  llvm::sort(hints, [](const InlayHint& left, const InlayHint& right) {
    return std::tie(left.offset, left.label, left.tooltip) < std::tie(right.offset, right.label, right.tooltip);
  });
  hints.erase(
      llvm::unique(hints, [](const InlayHint& left, const InlayHint& right) { return left.offset == right.offset; }),
      hints.end());
  return hints;
}

}  // namespace hlsl2x::editor
