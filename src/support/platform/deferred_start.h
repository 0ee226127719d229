// Most compiles need none of these libraries, whose static initialisers take over a tenth of a usual one's time. The
// static program is therefore linked with cmake/deferred_start.ld.in, and runs them on demand. Elsewhere these calls do
// nothing.
#pragma once

namespace hlsl2x {

/// Must come before any use of CLI11, which also sets up the C++ library's streams and locale.
void startCommandLineParser();
/// Must come before any use of LLVM other than its Support library.
void startLlvm();
/// Must come before any use of glslang or SPIRV-Tools.
void startKhronosLibraries();

}  // namespace hlsl2x
