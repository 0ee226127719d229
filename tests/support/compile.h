#pragma once

#include <string>
#include <string_view>

#include "hlsl2x/compiler.h"

namespace hlsl2x::test {

/// A request for `text`, named "test.hlsl", with the tree verified after each pass and with reflection.
///
/// `arguments` are DXC's flags (-T ps_6_0 -E main -HV 2018 -D N=4) and our long options (--target msl). The defaults
/// are ours, with SPIR-V as the target; they are DXC's if the first word is `dxc`.
Request makeRequest(std::string_view text, std::string_view arguments = "");

Result compile(std::string_view text, std::string_view arguments = "");

/// The output. Throws the diagnostics, which fails the test, if the shader does not compile.
std::string compileOrThrow(std::string_view text, std::string_view arguments = "");

/// What follows "// KEY:" on the first line of `text` that starts so, as in "// args: -T ps_6_0". Empty if none does.
std::string directive(std::string_view text, std::string_view key);

}  // namespace hlsl2x::test
