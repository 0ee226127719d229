#pragma once

#include <string>

#include "hlsl2x/compiler.h"
#include "lower/context.h"
#include "syntax/parse.h"

namespace hlsl2x::driver {

/// Hands the module to the target and route that the options name, and returns the output.
/// DXIL also fills `dxilParts`, unless that is null, and its listing too if `withListing`.
std::string generate(lower::Context& context, const syntax::Unit& unit, DxilParts* dxilParts = nullptr,
                     bool withListing = false);

/// For DxilOptions::onlyRootSignature, which needs no entry point.
std::string generateRootSignature(const syntax::Unit& unit, const Options& options, Diagnostics& diagnostics);

}  // namespace hlsl2x::driver
