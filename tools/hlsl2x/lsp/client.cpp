#include "client.h"

#include <llvm/ADT/STLExtras.h>

namespace hlsl2x::lsp {

Client::Client(const json::Value& params) {
  const auto can = [&](const std::string& path) {
    const json::Value* value = findMember(params, "capabilities." + path);
    return value && value->getAsBoolean() == true;
  };
  const auto lists = [&](llvm::StringRef path, llvm::StringRef word) {
    const json::Value* list = findMember(params, path);
    return list && list->getAsArray() && llvm::is_contained(*list->getAsArray(), json::Value(word));
  };
  nestsSymbols = can("textDocument.documentSymbol.hierarchicalDocumentSymbolSupport");
  takesDefaultRange = lists("capabilities.textDocument.completion.completionList.itemDefaults", "editRange");
  takesVersionedEdits = can("workspace.workspaceEdit.documentChanges");
  takesMarkdown = lists("capabilities.textDocument.hover.contentFormat", "markdown");
  watchesFiles = can("workspace.didChangeWatchedFiles.dynamicRegistration");
  refreshesTokens = can("workspace.semanticTokens.refreshSupport");
  refreshesHints = can("workspace.inlayHint.refreshSupport");
  showsOutput = lists("initializationOptions.shows", "output");
  showsStatus = lists("initializationOptions.shows", "status");
  showsInactiveRegions = lists("initializationOptions.shows", "inactiveRegions");
}

}  // namespace hlsl2x::lsp
