#include <hlsl2x/hlsl2x.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  const char* source = "float4 main() : SV_Target { return 0.5; }";
  hlsl2x_compiler* compiler = hlsl2x_compiler_create(NULL, NULL);
  hlsl2x_request* request = hlsl2x_request_create(HLSL2X_COMPILE, "grey.hlsl", source, strlen(source));
  hlsl2x_request_set(request, "target", "essl");
  hlsl2x_request_set(request, "glsl-version", "300");

  hlsl2x_result* result = hlsl2x_compile(compiler, request);
  const hlsl2x_status status = hlsl2x_result_status(result);
  fputs(hlsl2x_result_diagnostics(result, HLSL2X_FORMAT_CLANG), stderr);
  fputs(hlsl2x_result_output(result, NULL), stdout);

  hlsl2x_result_destroy(result);
  hlsl2x_request_destroy(request);
  hlsl2x_compiler_destroy(compiler);
  return status != HLSL2X_SUCCESS;
}
