#pragma once

namespace hlsl2x::lsp {

/// See `serve`.
bool serveOnStandardStreams();

}  // namespace hlsl2x::lsp
