#include <map>
#include <utility>
#include <vector>

#include <llvm/ADT/STLExtras.h>

#include "editor/workspace/find_symbols.h"
#include "editor/workspace/rename.h"
#include "editor/workspace/targets.h"
#include "kinds.h"
#include "requests.h"

namespace hlsl2x::lsp {
namespace {

constexpr size_t kMaxWorkspaceSymbols = 256;
constexpr size_t kMaxValuesAsActions = 12;

llvm::lsp::DiagnosticSeverity severityOf(Severity severity) {
  switch (severity) {
    case Severity::Note: return llvm::lsp::DiagnosticSeverity::Information;
    case Severity::Warning: return llvm::lsp::DiagnosticSeverity::Warning;
    case Severity::Error: break;
  }
  return llvm::lsp::DiagnosticSeverity::Error;
}

json::Value textEdit(Places& places, const editor::Place& place, llvm::StringRef text) {
  return json::Object{{"range", places.rangeOf(place.path, place.span)}, {"newText", jsonText(text)}};
}

/// Whether the editor asks for actions of this kind.
bool wants(const json::Value& params, llvm::StringRef kind) {
  const auto only = optionalMember<std::vector<std::string>>(params, "context.only");
  return !only || llvm::is_contained(*only, kind) || llvm::is_contained(*only, "");
}

void addFixes(Question& question, llvm::ArrayRef<editor::Problem> problems, json::Array& actions) {
  const auto asked = member<Range>(question.params, "range");
  for (const editor::Problem& problem : problems) {
    const Range range = question.rangeOf(problem.place.span);
    if (range.end.line < asked.start.line || range.start.line > asked.end.line) continue;
    for (const editor::Fix& fix : problem.fixes) {
      json::Object changes;
      changes[question.places.uriOf(fix.place.path)] = json::Array{textEdit(question.places, fix.place, fix.text)};
      actions.push_back(json::Object{{"title", jsonText(fix.title)},
                                     {"kind", "quickfix"},
                                     {"isPreferred", problem.fixes.size() == 1},
                                     {"diagnostics", json::Array{diagnosticOf(problem, question.places)}},
                                     {"edit", json::Object{{"changes", std::move(changes)}}}});
    }
  }
}

/// For an editor that has no interface of its own for them, the choices and the outputs are actions.
void addCommands(Question& question, editor::Workspace& workspace, json::Array& actions) {
  const std::string& uri = question.places.uriOf(question.path);
  const auto add = [&](const std::string& title, llvm::StringRef command, json::Array arguments) {
    actions.push_back(json::Object{
        {"title", jsonText(title)},
        {"kind", "source"},
        {"command",
         json::Object{{"title", jsonText(title)}, {"command", command}, {"arguments", std::move(arguments)}}}});
  };
  for (const editor::Choice& choice : workspace.choicesOf(question.path)) {
    for (const std::string& value : llvm::ArrayRef(choice.values).take_front(kMaxValuesAsActions)) {
      const std::string& current = choice.values[choice.current];
      if (value != current)
        add(choice.name + ": " + value + " (now " + current + ")", kChooseCommand,
            json::Array{uri, jsonText(choice.name), jsonText(value)});
    }
  }
  if (!question.client.showsOutput) return;
  for (const std::string& target : editor::targetNames(workspace, question.path))
    add("Show the output for " + target, kWatchOutputCommand, json::Array{uri, target});
}

}  // namespace

json::Value diagnosticOf(const editor::Problem& problem, Places& places) {
  std::string message = problem.message;
  json::Array related;
  for (const editor::Remark& note : problem.notes) {
    if (note.place == problem.place || !places.exists(note.place.path))
      message += "\n" + note.message;
    else
      related.push_back(json::Object{{"location", places.locationOf(note.place)}, {"message", jsonText(note.message)}});
  }
  json::Object diagnostic{{"range", places.rangeOf(problem.place.path, problem.place.span)},
                          {"severity", static_cast<int>(severityOf(problem.severity))},
                          {"source", "hlsl2x"},
                          {"code", jsonText(problem.name)},
                          {"message", jsonText(message)}};
  if (!related.empty()) diagnostic["relatedInformation"] = std::move(related);
  return diagnostic;
}

json::Value references(Question& question, editor::Workspace& workspace, const editor::Checkpoint& checkpoint) {
  const bool withDeclarations = optionalMember<bool>(question.params, "context.includeDeclaration").value_or(true);
  const std::optional<editor::SymbolAt> symbol = question.analysis.symbolAt(question.path, question.offset());
  if (!symbol) return nullptr;
  const editor::NameSearch search(workspace, question.path, *symbol, editor::NameSearch::Effort::Quick, checkpoint);
  json::Array locations;
  for (const editor::Occurrence& occurrence : search.occurrences()) {
    if ((withDeclarations || !occurrence.isDeclaration) && question.places.exists(occurrence.place.path))
      locations.push_back(question.places.locationOf(occurrence.place));
  }
  return locations;
}

json::Value prepareRename(Question& question, editor::Workspace& workspace) try {
  return question.rangeOf(editor::symbolToRename(workspace, question.path, question.offset()).span);
} catch (const editor::RenameRefused& refusal) {
  throw RequestError{ErrorCode::RequestFailed, refusal.what()};
}

json::Value rename(Question& question, editor::Workspace& workspace, const editor::Checkpoint& checkpoint,
                   llvm::function_ref<json::Value(const std::string&)> versionOf) try {
  const auto newName = member<std::string>(question.params, "newName");
  std::map<std::string, json::Array> edits;
  for (const editor::Place& place :
       editor::planRename(workspace, question.path, question.offset(), newName, checkpoint))
    edits[place.path].push_back(textEdit(question.places, place, newName));

  json::Object changes;
  json::Array versioned;
  for (auto& [path, inFile] : edits) {
    const std::string& uri = question.places.uriOf(path);
    if (question.client.takesVersionedEdits)
      versioned.push_back(json::Object{{"textDocument", json::Object{{"uri", uri}, {"version", versionOf(path)}}},
                                       {"edits", std::move(inFile)}});
    else
      changes[uri] = std::move(inFile);
  }
  if (question.client.takesVersionedEdits) return json::Object{{"documentChanges", std::move(versioned)}};
  return json::Object{{"changes", std::move(changes)}};
} catch (const editor::RenameRefused& refusal) {
  throw RequestError{ErrorCode::RequestFailed, refusal.what()};
}

json::Value codeActions(Question& question, editor::Workspace& workspace, llvm::ArrayRef<editor::Problem> problems) {
  constexpr int kAutomatic = 2;
  json::Array actions;
  if (wants(question.params, "quickfix")) addFixes(question, problems, actions);
  const bool isAsked = optionalMember<int>(question.params, "context.triggerKind") != kAutomatic;
  if (isAsked && !question.client.showsStatus && wants(question.params, "source"))
    addCommands(question, workspace, actions);
  return actions;
}

json::Value workspaceSymbols(const json::Value& params, editor::Workspace& workspace, Places& places) {
  json::Array symbols;
  for (const auto& [path, symbol] :
       editor::findSymbols(workspace.catalogue(), member<std::string>(params, "query"), kMaxWorkspaceSymbols)) {
    const editor::Span span{symbol.offset, symbol.offset + static_cast<uint32_t>(symbol.name.size())};
    symbols.push_back(json::Object{{"name", jsonText(symbol.name)},
                                   {"containerName", jsonText(symbol.container)},
                                   {"kind", static_cast<int>(protocolKindsOf(symbol.kind).symbol)},
                                   {"location", places.locationOf({path, span})}});
  }
  return symbols;
}

}  // namespace hlsl2x::lsp
