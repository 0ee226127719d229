#include <cstdio>

#include <hlsl2x/compiler.h>
#include <hlsl2x/reflection.h>

int main() {
  const hlsl2x::Compiler compiler([](const std::string& path) -> std::optional<std::string> {
    if (path == "tint.hlsli") return "cbuffer Tint { float4 tint; };";
    return std::nullopt;
  });

  hlsl2x::Request request;
  request.path = "flat.hlsl";
  request.text = "#include \"tint.hlsli\"\nfloat4 main() : SV_Target { return tint; }";
  request.options.target = hlsl2x::Target::Msl;
  request.reflect = true;

  const hlsl2x::Result result = compiler.compile(request);
  std::fputs(hlsl2x::formatDiagnostics(result.diagnostics).c_str(), stderr);
  if (!result) return 1;
  std::fputs(result.output.c_str(), stdout);
  const hlsl2x::ReflectedResource* tint = result.reflection->findResource("Tint");
  if (tint && tint->slot) std::printf("// uses Tint at buffer %u\n", tint->slot->binding);
}
