#pragma once

#include "connection.h"

namespace hlsl2x::lsp {

/// The answer to `initialize`.
json::Value describeServer();

/// The parameters of the request that asks the editor to tell of changes on the disk.
json::Value fileWatchRegistration();

}  // namespace hlsl2x::lsp
