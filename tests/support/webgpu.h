#pragma once

#include <string>

#include <llvm/Support/JSON.h>

#include "hlsl2x/reflection.h"

// WebGPU's two implementations, each in one process that serves all the tests of a program: Dawn with its compiler Tint
// under node, and wgpu with naga under deno. HLSL2X_WEBGPU names the folder that .ci/install-webgpu has filled.
namespace hlsl2x::test {

/// For REQUIRE_TOOL.
bool hasWebGpu();
inline constexpr const char* kWebGpuTool = "WebGPU (see .ci/install-webgpu)";

/// `{code, reflection}`, as the scripts take a shader.
llvm::json::Value describeShader(const std::string& code, const Reflection& reflection);

/// Calls the default export of a script, named from the repository's root, on Dawn. Throws what the script throws, and
/// what Dawn complains of.
llvm::json::Value runOnDawn(const std::string& script, llvm::json::Value argument);

/// What Tint and naga have against the shader, and Dawn against its bind group layouts; empty if nothing. A device that
/// lacks a feature which the shader needs is not asked.
std::string faultsOfWgsl(const std::string& code, const Reflection& reflection);

}  // namespace hlsl2x::test
