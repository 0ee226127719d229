#pragma once

#include <string>

#include "hlsl2x/build.h"
#include "tests/support/files.h"

namespace hlsl2x::test {

/// A folder with a manifest and two shaders, of which a.hlsl includes lib/tint.hlsli through an include path.
struct Project : TemporaryFolder {
  Project() {
    write("lib/tint.hlsli", "static const float tint = 11;\n");
    write("a.hlsl", "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint; }\n");
    write("b.hlsl", "float4 main() : SV_Target { return 0.25; }\n");
    setShaders(R"({"source": "*.hlsl"})");
  }

  void setShaders(const std::string& shaders) {
    options.manifest = write("shaders.json", R"({"version": 1, "targets": "glsl", "options": {"include": "lib"},)"
                                             "\n\"shaders\": [" +
                                                 shaders + "]}");
  }

  /// Builds, and gives the counts as "compiled cached failed written".
  std::string build() { return counts(last = hlsl2x::build(options)); }
  std::string messages() const { return formatDiagnostics(last.diagnostics); }

  static std::string counts(const BuildSummary& summary) {
    return std::to_string(summary.compiled) + " " + std::to_string(summary.cached) + " " +
           std::to_string(summary.failed) + " " + std::to_string(summary.filesWritten);
  }

  BuildOptions options;
  BuildSummary last;
};

}  // namespace hlsl2x::test
