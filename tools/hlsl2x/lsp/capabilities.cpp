#include "capabilities.h"

#include <string>

#include "editor/workspace/paths.h"
#include "hlsl2x/compiler.h"
#include "kinds.h"
#include "requests.h"

namespace hlsl2x::lsp {

json::Value describeServer() {
  using json::Array;
  using json::Object;
  Object legend{{"tokenTypes", Array(kTokenTypes)}, {"tokenModifiers", Array(kTokenModifiers)}};
  Object capabilities{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", Object{{"openClose", true},
                                  {"change", static_cast<int>(llvm::lsp::TextDocumentSyncKind::Incremental)},
                                  {"save", true}}},
      {"completionProvider", Object{{"triggerCharacters", Array{".", ":", "[", "\"", "<", "/"}}}},
      {"signatureHelpProvider", Object{{"triggerCharacters", Array{"(", ","}}, {"retriggerCharacters", Array{")"}}}},
      {"hoverProvider", true},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"documentHighlightProvider", true},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true},
      {"documentLinkProvider", Object{}},
      {"foldingRangeProvider", true},
      {"inlayHintProvider", true},
      {"renameProvider", Object{{"prepareProvider", true}}},
      {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix", "source"}}}},
      {"semanticTokensProvider", Object{{"legend", std::move(legend)}, {"full", true}}},
      {"executeCommandProvider",
       Object{{"commands", Array{kChooseCommand, kWatchOutputCommand, kUnwatchOutputCommand}}}},
      {"workspace", Object{{"workspaceFolders", Object{{"supported", true}, {"changeNotifications", true}}}}}};
  return Object{{"capabilities", std::move(capabilities)},
                {"serverInfo", Object{{"name", "hlsl2x"}, {"version", std::string(version())}}}};
}

json::Value fileWatchRegistration() {
  // The server finds every change by itself in time. This only makes it quicker for the usual files.
  json::Array watchers;
  for (const llvm::StringRef name : {llvm::StringLiteral("*.{hlsl,hlsli,fx,fxh,usf,ush,cginc,compute,h}"),
                                     editor::kManifestName, editor::kToolConfigName})
    watchers.push_back(json::Object{{"globPattern", "**/" + name.str()}});
  json::Object registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
  return json::Object{{"registrations", json::Array{std::move(registration)}}};
}

}  // namespace hlsl2x::lsp
