#include <algorithm>
#include <utility>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "kinds.h"
#include "requests.h"

namespace hlsl2x::lsp {
namespace {

json::Array nestedSymbols(Question& question, llvm::ArrayRef<editor::DocumentSymbol> symbols) {
  json::Array nested;
  for (const editor::DocumentSymbol& symbol : symbols) {
    // Editors refuse the whole answer for an empty name, or for one outside its symbol's range.
    const editor::Span whole{std::min(symbol.whole.begin, symbol.nameSpan.begin),
                             std::max(symbol.whole.end, symbol.nameSpan.end)};
    json::Object object{{"name", jsonText(symbol.name.empty() ? "(unnamed)" : symbol.name)},
                        {"detail", jsonText(symbol.detail)},
                        {"kind", static_cast<int>(protocolKindsOf(symbol.kind).symbol)},
                        {"range", question.rangeOf(whole)},
                        {"selectionRange", question.rangeOf(symbol.nameSpan)}};
    if (!symbol.children.empty()) object["children"] = nestedSymbols(question, symbol.children);
    nested.push_back(std::move(object));
  }
  return nested;
}

void addFlatSymbols(Question& question, llvm::ArrayRef<editor::DocumentSymbol> symbols, llvm::StringRef container,
                    json::Array& flat) {
  for (const editor::DocumentSymbol& symbol : symbols) {
    if (!symbol.name.empty())
      flat.push_back(json::Object{{"name", jsonText(symbol.name)},
                                  {"containerName", jsonText(container)},
                                  {"kind", static_cast<int>(protocolKindsOf(symbol.kind).symbol)},
                                  {"location", question.places.locationOf({question.path, symbol.whole})}});
    addFlatSymbols(question, symbol.children, symbol.name, flat);
  }
}

struct Token {
  editor::Span span;
  llvm::StringRef type;
  unsigned modifiers = 0;
};

unsigned modifierBit(llvm::StringRef name, bool isSet) {
  return isSet ? 1U << (llvm::find(kTokenModifiers, name) - kTokenModifiers.begin()) : 0;
}

/// An editor that does not dim what `#if` skips gets each such line as a comment.
void addInactiveLines(Question& question, std::vector<Token>& tokens) {
  Lines& lines = question.places.linesOf(question.path);
  for (const editor::Span& region : question.analysis.inactiveRegions(question.path)) {
    const int first = lines.positionOf(region.begin).line, last = lines.positionOf(region.end).line;
    for (int line = first; line <= last && lines.spanOfLine(line).begin < region.end; ++line)
      tokens.push_back({lines.spanOfLine(line), "comment"});
  }
  std::ranges::sort(tokens, {}, [](const Token& token) { return std::pair(token.span, token.type); });
}

llvm::StringRef foldKindName(editor::Fold::Kind kind) {
  switch (kind) {
    case editor::Fold::Kind::Comment: return "comment";
    case editor::Fold::Kind::Includes: return "imports";
    case editor::Fold::Kind::Region: return "region";
    case editor::Fold::Kind::Code: break;
  }
  return {};
}

}  // namespace

json::Value hover(Question& question) {
  const std::optional<editor::Hover> found = question.analysis.hover(question.path, question.offset());
  if (!found) return nullptr;
  return json::Object{{"contents", json::Object{{"kind", question.client.takesMarkdown ? "markdown" : "plaintext"},
                                                {"value", jsonText(found->markdown)}}},
                      {"range", question.rangeOf(found->span)}};
}

json::Value definition(Question& question) {
  json::Array locations;
  for (const editor::Place& place : question.analysis.definition(question.path, question.offset()))
    if (question.places.exists(place.path)) locations.push_back(question.places.locationOf(place));
  return locations;
}

json::Value documentHighlights(Question& question) {
  const std::optional<editor::SymbolAt> symbol = question.analysis.symbolAt(question.path, question.offset());
  if (!symbol) return nullptr;
  json::Array highlights;
  for (const editor::Occurrence& occurrence : question.analysis.occurrences(symbol->identity)) {
    if (occurrence.place.path == question.path)
      highlights.push_back(json::Object{{"range", question.rangeOf(occurrence.place.span)}});
  }
  return highlights;
}

json::Value documentSymbols(Question& question) {
  const std::vector<editor::DocumentSymbol> symbols = question.analysis.documentSymbols(question.path);
  if (question.client.nestsSymbols) return nestedSymbols(question, symbols);
  json::Array flat;
  addFlatSymbols(question, symbols, "", flat);
  return flat;
}

json::Value documentLinks(Question& question) {
  json::Array links;
  for (const editor::Include& include : question.analysis.includes()) {
    if (include.place.path != question.path || include.path.empty()) continue;
    links.push_back(
        json::Object{{"range", question.rangeOf(include.place.span)}, {"target", question.places.uriOf(include.path)}});
  }
  return links;
}

json::Value semanticTokens(Question& question) {
  std::vector<Token> tokens;
  for (const editor::SemanticToken& token : question.analysis.semanticTokens(question.path)) {
    tokens.push_back({token.span, protocolKindsOf(token.kind).token,
                      modifierBit("declaration", token.isDeclaration) | modifierBit("readonly", token.isReadOnly) |
                          modifierBit("static", token.isStatic) | modifierBit("defaultLibrary", token.isBuiltin)});
  }
  if (!question.client.showsInactiveRegions) addInactiveLines(question, tokens);

  json::Array data;
  data.reserve(tokens.size() * 5);
  Position previous;
  uint32_t previousEnd = 0;
  for (const Token& token : tokens) {
    const auto [start, end] = question.rangeOf(token.span);
    if (token.type.empty() || token.span.begin < previousEnd || end.line != start.line || end == start) continue;
    const auto type = static_cast<int>(llvm::find(kTokenTypes, token.type) - kTokenTypes.begin());
    for (const int number :
         {start.line - previous.line, start.character - (start.line == previous.line ? previous.character : 0),
          end.character - start.character, type, static_cast<int>(token.modifiers)})
      data.push_back(number);
    previous = start;
    previousEnd = token.span.end;
  }
  json::Object result;
  result["data"] = std::move(data);
  return result;
}

json::Value foldingRanges(Question& question) {
  json::Array ranges;
  for (const editor::Fold& fold : question.analysis.folds(question.path)) {
    const auto [start, end] = question.rangeOf(fold.span);
    if (end.line == start.line) continue;
    json::Object range{{"startLine", start.line}, {"endLine", end.line}};
    if (const llvm::StringRef kind = foldKindName(fold.kind); !kind.empty()) range["kind"] = kind;
    ranges.push_back(std::move(range));
  }
  return ranges;
}

json::Value inlayHints(Question& question) {
  const auto range = member<Range>(question.params, "range");
  const uint32_t begin = question.places.offsetOf(question.path, range.start);
  const uint32_t end = question.places.offsetOf(question.path, range.end);
  json::Array hints;
  for (const editor::InlayHint& hint : question.analysis.inlayHints(question.path)) {
    if (hint.offset < begin || hint.offset > end) continue;
    json::Object object{{"position", question.places.positionOf(question.path, hint.offset)},
                        {"label", jsonText(hint.label)},
                        {"paddingLeft", true}};
    if (!hint.tooltip.empty()) object["tooltip"] = jsonText(hint.tooltip);
    hints.push_back(std::move(object));
  }
  return hints;
}

}  // namespace hlsl2x::lsp
