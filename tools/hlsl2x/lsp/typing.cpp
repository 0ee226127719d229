#include <algorithm>
#include <utility>
#include <vector>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include "editor/workspace/find_symbols.h"
#include "kinds.h"
#include "requests.h"
#include "support/one_of.h"

namespace hlsl2x::lsp {
namespace {

using editor::SymbolKind;

/// It is quicker for the editor to ask again after each letter than to be sent thousands of items.
constexpr size_t kMaxItems = 200;

/// A colon, a bracket, a quote or a slash is as a rule an operator, after which no list should open unasked.
bool suitsTrigger(llvm::StringRef before, SymbolKind kind) {
  if (before.ends_with(".") || before.ends_with("::") || before.ends_with("#")) return true;
  return isOneOf(kind, SymbolKind::Semantic, SymbolKind::Attribute, SymbolKind::File, SymbolKind::Folder);
}

void keepBestMatches(editor::Completions& completions, llvm::StringRef typed) {
  if (completions.items.size() <= kMaxItems) return;
  std::vector<std::pair<unsigned, size_t>> ranked;
  for (const auto& [index, item] : llvm::enumerate(completions.items))
    if (const std::optional<unsigned> fit = editor::matchName(typed, item.label)) ranked.emplace_back(*fit, index);
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kMaxItems));
  std::vector<editor::Completion> best;
  for (const auto& [fit, index] : ranked) best.push_back(std::move(completions.items[index]));
  completions.items = std::move(best);
  completions.isIncomplete = true;
}

}  // namespace

json::Value completion(Question& question) {
  const uint32_t offset = question.offset();
  editor::Completions completions = question.analysis.complete(question.path, offset);
  const llvm::StringRef text = question.places.textOf(question.path);
  if (findMember(question.params, "context.triggerCharacter")) {
    const llvm::StringRef before = text.take_front(offset);
    std::erase_if(completions.items, [&](const editor::Completion& item) { return !suitsTrigger(before, item.kind); });
    completions.isIncomplete &= !completions.items.empty();
  }
  keepBestMatches(completions, text.slice(completions.replaced.begin, completions.replaced.end));

  const Range range = question.rangeOf(completions.replaced);
  json::Array items;
  items.reserve(completions.items.size());
  for (const editor::Completion& each : completions.items) {
    json::Object item{{"label", jsonText(each.label)},
                      {"kind", static_cast<int>(protocolKindsOf(each.kind).completion)},
                      {"sortText", llvm::formatv("{0:d3}", items.size()).str()}};
    if (!each.detail.empty()) item["detail"] = jsonText(each.detail);
    if (!each.documentation.empty()) item["documentation"] = jsonText(each.documentation);
    // For a plain word, the editor's own idea of what it replaces is right.
    const bool isWord = llvm::all_of(each.label, [](char c) { return llvm::isAlnum(c) || c == '_'; });
    if (!question.client.takesDefaultRange && !isWord)
      item["textEdit"] = json::Object{{"range", range}, {"newText", jsonText(each.label)}};
    items.push_back(std::move(item));
  }
  json::Object list{{"isIncomplete", completions.isIncomplete}};
  if (question.client.takesDefaultRange && !items.empty()) list["itemDefaults"] = json::Object{{"editRange", range}};
  list["items"] = std::move(items);
  return list;
}

json::Value signatureHelp(Question& question) {
  const std::optional<editor::SignatureHelp> help = question.analysis.signatureHelp(question.path, question.offset());
  if (!help) return nullptr;
  json::Array signatures;
  for (const editor::Signature& signature : help->signatures) {
    Lines label(signature.label);
    json::Array parameters;
    for (const auto& [begin, end] : signature.parameters)
      parameters.push_back(
          json::Object{{"label", json::Array{label.positionOf(begin).character, label.positionOf(end).character}}});
    json::Object object{{"label", jsonText(signature.label)}};
    object["parameters"] = std::move(parameters);
    if (!signature.documentation.empty()) object["documentation"] = jsonText(signature.documentation);
    signatures.push_back(std::move(object));
  }
  return json::Object{{"signatures", std::move(signatures)},
                      {"activeSignature", help->activeSignature},
                      {"activeParameter", help->activeParameter}};
}

}  // namespace hlsl2x::lsp
