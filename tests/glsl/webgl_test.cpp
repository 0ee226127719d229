// Compiles and links the ESSL 3.00 goldens in a browser, whose WebGL 2 is stricter than any native driver.
// Each pixel shader is linked with the vertex shader in its folder.
#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include "hlsl2x/settings.h"
#include "tests/support/browser.h"
#include "tests/support/files.h"
#include "tests/support/patterns.h"
#include "tests/support/tools.h"

namespace hlsl2x::test {
namespace {

constexpr const char* kScript = R"(
const gl = document.createElement('canvas').getContext('webgl2');
const faults = [];
let linked = 0;
for (const shader of shaders) {
  shader.object = gl.createShader(shader.isVertex ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER);
  gl.shaderSource(shader.object, shader.text);
  gl.compileShader(shader.object);
  if (!gl.getShaderParameter(shader.object, gl.COMPILE_STATUS)) faults.push(shader.name + ': ' + gl.getShaderInfoLog(shader.object));
}
for (const pixel of shaders.filter(shader => !shader.isVertex)) {
  for (const vertex of shaders.filter(shader => shader.isVertex && shader.folder == pixel.folder)) {
    const program = gl.createProgram();
    gl.attachShader(program, vertex.object);
    gl.attachShader(program, pixel.object);
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) ++linked;
    else faults.push(pixel.name + ': ' + gl.getProgramInfoLog(program));
  }
}
document.body.textContent = `linked ${linked}, faults: [${faults.join('\n')}]`;
)";

llvm::json::Array webGlGoldens() {
  llvm::json::Array shaders;
  for (const std::string& name : listFiles(sourcePath("golden"), targetExtension(Target::Essl))) {
    const std::string text = readFile(sourcePath("golden/" + name));
    if (!text.starts_with("#version 300 es")) continue;
    shaders.push_back(llvm::json::Object{{"name", name},
                                         {"folder", llvm::sys::path::parent_path(name).str()},
                                         {"isVertex", text.find("gl_Position") != std::string::npos},
                                         {"text", text}});
  }
  return shaders;
}

TEST(WebGl, CompilesAndLinksTheGoldens) {
  REQUIRE_TOOL(hasBrowser(), "chromium");
  const std::string shaders = llvm::formatv("const shaders = {0};", llvm::json::Value(webGlGoldens()));
  EXPECT_THAT(runInBrowser(shaders + kScript), ContainsPattern("linked [1-9][0-9]*, faults: \\[\\]"));
}

}  // namespace
}  // namespace hlsl2x::test
