#pragma once

#include <optional>
#include <string>

#include "hlsl2x/compiler.h"
#include "lower/context.h"

namespace hlsl2x::dxil {

/// A signed DXIL container for the module's one entry point, or a library of all that it has.
///
/// `rootSignature` is the text of the macro that DxilOptions::rootSignatureMacro names, with its string literals
/// joined and unquoted. If it is empty, the entry point's own attribute counts. `extras` may be null; it gets a
/// listing only `withListing`.
std::string generate(lower::Context& context, llvm::StringRef rootSignature, DxilParts* extras, bool withListing);

/// A signed container with only a root signature. `text` is as above, and nothing if the macro is not defined.
std::string generateRootSignature(std::optional<llvm::StringRef> text, SourceRange where, const Options& options,
                                  Diagnostics& diagnostics);

/// The module as LLVM IR, before inlining: each entry point is a `void()` wrapper that calls the user's function.
std::string generateLlvm(lower::Context& context);

}  // namespace hlsl2x::dxil
