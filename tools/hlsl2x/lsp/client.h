#pragma once

#include "connection.h"

namespace hlsl2x::lsp {

/// What the editor can do, by its `initialize` request.
struct Client {
  Client() = default;
  explicit Client(const json::Value& params);

  bool nestsSymbols = false;
  bool takesDefaultRange = false;
  bool takesVersionedEdits = false;
  bool takesMarkdown = false;
  bool watchesFiles = false;
  bool refreshesTokens = false, refreshesHints = false;

  // Our own notifications, which `initializationOptions.shows` asks for.
  bool showsOutput = false, showsStatus = false, showsInactiveRegions = false;
};

}  // namespace hlsl2x::lsp
