#pragma once

#include <memory>

#include <llvm/Support/LSP/Transport.h>
#include <llvm/Support/raw_ostream.h>

namespace hlsl2x::lsp {

/// Serves one editor until it says `exit` or its input ends. True if it asked for `shutdown` first.
///
/// There are three threads. One reads messages, so that a cancellation is seen at once. One answers only completion and
/// signature help, from files of its own, so that typing waits for nothing else. One has the workspace, and does the
/// rest. Throws std::system_error if they cannot be started.
bool serve(std::unique_ptr<llvm::lsp::JSONTransportInput> input, llvm::raw_ostream& output);

}  // namespace hlsl2x::lsp
