#include "tests/editor/editing.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::test {

void Editing::open(std::string text, const std::string& name) {
  if (const size_t at = text.find('@'); at != std::string::npos) {
    text.erase(at, 1);
    markedPath = path(name);
    mark = at;
  }
  files.overlay(path(name), std::move(text));
  analysis_.reset();
}

editor::Analysis& Editing::analysis() {
  if (!analysis_) analysis_ = std::make_unique<editor::Analysis>(files, shader);
  return *analysis_;
}

Names Editing::errors() {
  Names found;
  for (const editor::Problem& problem : analysis().problems())
    if (problem.severity == Severity::Error)
      found.push_back(std::to_string(files.find(problem.place.path)->lineOf(problem.place.span.begin)) + ": " +
                      problem.message);
  return found;
}

Names Editing::errorsOf(std::string text) {
  open(std::move(text));
  return errors();
}

editor::Completions Editing::complete(std::string text) {
  open(std::move(text));
  return analysis().complete(markedPath, mark);
}

Names Editing::labels(std::string text) {
  Names found;
  for (const editor::Completion& item : complete(std::move(text)).items) found.push_back(item.label);
  return found;
}

Names Editing::signatures(std::string text) {
  open(std::move(text));
  Names found;
  const editor::SignatureHelp help = analysis().signatureHelp(markedPath, mark).value_or(editor::SignatureHelp());
  for (const auto& [index, signature] : llvm::enumerate(help.signatures)) {
    std::string& label = found.emplace_back(signature.label);
    if (index != help.activeSignature || help.activeParameter >= signature.parameters.size()) continue;
    label.insert(signature.parameters[help.activeParameter].end, "]");
    label.insert(signature.parameters[help.activeParameter].begin, "[");
  }
  return found;
}

std::string Editing::hover(std::string text) {
  open(std::move(text));
  return analysis().hover(markedPath, mark).value_or(editor::Hover()).markdown;
}

std::string Editing::occurrences(std::string text) {
  open(std::move(text));
  const std::optional<editor::SymbolAt> symbol = analysis().symbolAt(markedPath, mark);
  if (!symbol) return "no symbol";
  std::string marked = files.find(markedPath)->text().str();
  const std::vector<editor::Occurrence> all = analysis().occurrences(symbol->identity);
  for (const editor::Occurrence& each : llvm::reverse(all))
    if (each.place.path == markedPath) marked.insert(each.place.span.end, "]").insert(each.place.span.begin, "[");
  return marked;
}

std::string Editing::textOf(const editor::Place& place) {
  return files.find(place.path)->text().slice(place.span.begin, place.span.end).str();
}

}  // namespace hlsl2x::test
