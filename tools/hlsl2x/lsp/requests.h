// The answers to the editor's requests. Each throws RequestError for wrong parameters.
#pragma once

#include <cstdint>
#include <string>

#include <llvm/ADT/ArrayRef.h>

#include "client.h"
#include "connection.h"
#include "editor/analysis.h"
#include "editor/workspace/name_search.h"
#include "editor/workspace/workspace.h"
#include "positions.h"

namespace hlsl2x::lsp {

inline constexpr llvm::StringLiteral kChooseCommand = "hlsl2x.choose";
inline constexpr llvm::StringLiteral kWatchOutputCommand = "hlsl2x.watchOutput";
inline constexpr llvm::StringLiteral kUnwatchOutputCommand = "hlsl2x.unwatchOutput";

/// A request about an open document.
struct Question {
  const Client& client;
  const json::Value& params;
  std::string path;
  editor::Analysis& analysis;
  Places places;

  /// Of the request's position.
  uint32_t offset() { return places.offsetOf(path, member<Position>(params, "position")); }
  Range rangeOf(editor::Span span) { return places.rangeOf(path, span); }
};

// typing.cpp
json::Value completion(Question& question);
json::Value signatureHelp(Question& question);

// document_requests.cpp
json::Value hover(Question& question);
json::Value definition(Question& question);
json::Value documentHighlights(Question& question);
json::Value documentSymbols(Question& question);
json::Value documentLinks(Question& question);
json::Value semanticTokens(Question& question);
json::Value foldingRanges(Question& question);
json::Value inlayHints(Question& question);

// workspace_requests.cpp
json::Value references(Question& question, editor::Workspace& workspace, const editor::Checkpoint& checkpoint);
json::Value prepareRename(Question& question, editor::Workspace& workspace);
/// `versionOf` gives null for a document that is not open.
json::Value rename(Question& question, editor::Workspace& workspace, const editor::Checkpoint& checkpoint,
                   llvm::function_ref<json::Value(const std::string& path)> versionOf);
json::Value codeActions(Question& question, editor::Workspace& workspace, llvm::ArrayRef<editor::Problem> problems);
json::Value workspaceSymbols(const json::Value& params, editor::Workspace& workspace, Places& places);
json::Value diagnosticOf(const editor::Problem& problem, Places& places);

}  // namespace hlsl2x::lsp
