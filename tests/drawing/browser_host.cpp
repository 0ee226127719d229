// Hands the scene, as JSON, to a host that is written for the browser.
#include <functional>
#include <stdexcept>

#include <llvm/Support/Base64.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "tests/drawing/scene.h"
#include "tests/support/browser.h"
#include "tests/support/files.h"
#include "tests/support/webgpu.h"

namespace hlsl2x::drawing {
namespace {

using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

template <typename Item, typename Convert>
Object objectOf(const std::map<std::string, Item>& items, const Convert& convert) {
  Object object;
  for (const auto& [name, item] : items) object[name] = convert(item);
  return object;
}

Value describeTexture(const Texture& texture) {
  const char* format = texture.format == Format::Rgba8     ? "rgba8"
                       : texture.format == Format::R32Uint ? "r32uint"
                                                           : "depth32";
  return Object{{"width", texture.width}, {"height", texture.height}, {"texels", llvm::encodeBase64(texture.texels)},
                {"format", format},       {"isCube", texture.isCube}, {"samples", texture.samples}};
}

Value describeMesh(const Mesh& mesh) {
  const auto describeStream = [](const Stream& stream) {
    return Object{{"components", stream.components},
                  {"values", llvm::encodeBase64(stream.values)},
                  {"isInteger", stream.isInteger},
                  {"isPerInstance", stream.isPerInstance}};
  };
  return Object{{"streams", objectOf(mesh.streams, describeStream)},
                {"indices", Array(mesh.indices)},
                {"instances", mesh.instances}};
}

/// In place of its constants it has `buffers`: for each stage, the bytes of each constant buffer by name.
Value describeDraw(const Draw& draw, const Programs& programs) {
  Array stages;
  for (const Shader& shader : programs.at(draw.program)) {
    Object buffers;
    for (const ReflectedResource& resource : shader.reflection.resources)
      if (resource.used && resource.bufferSize != 0)
        buffers[resource.name] = llvm::encodeBase64(fillBuffer(draw, resource, shader.reflection));
    stages.push_back(std::move(buffers));
  }
  return Object{{"program", draw.program},
                {"mesh", draw.mesh},
                {"textures", objectOf(draw.textures, std::identity())},
                {"buffers", std::move(stages)}};
}

Value describeScene(const Scene& scene, const Programs& programs) {
  Array passes;
  for (const Pass& pass : scene.passes) {
    Array draws;
    for (const Draw& draw : pass.draws) draws.push_back(describeDraw(draw, programs));
    passes.push_back(Object{
        {"targets", pass.targets}, {"resolved", pass.resolved}, {"depth", pass.depth}, {"draws", std::move(draws)}});
  }
  const auto describeSampler = [](const Sampler& sampler) {
    return Object{{"repeats", sampler.repeats}, {"compares", sampler.compares}};
  };
  return Object{{"textures", objectOf(scene.textures, describeTexture)},
                {"samplers", objectOf(scene.samplers, describeSampler)},
                {"meshes", objectOf(scene.meshes, describeMesh)},
                {"passes", std::move(passes)}};
}

Value describeProgram(const std::vector<Shader>& program) {
  Array shaders;
  for (const Shader& shader : program) shaders.push_back(test::describeShader(shader.code, shader.reflection));
  return shaders;
}

Bytes drawInBrowser(const std::string& host, const Scene& scene, const Programs& programs) {
  const std::string data = llvm::formatv("const scene = {0};\nconst programs = {1};\n", describeScene(scene, programs),
                                         Value(objectOf(programs, describeProgram)));
  const std::string page = test::runInBrowser(data + test::readFile(test::sourcePath(host)));
  llvm::StringRef text = page;
  std::vector<char> picture;
  if (!text.consume_front("picture:") || llvm::errorToBool(llvm::decodeBase64(text, picture)))
    throw std::runtime_error(page);
  return {picture.begin(), picture.end()};
}

}  // namespace

Bytes drawWithWebGpu(const Scene& scene, const Programs& programs) {
  const Value text = test::runOnDawn(
      "tests/drawing/webgpu_host.mjs",
      Object{{"scene", describeScene(scene, programs)}, {"programs", objectOf(programs, describeProgram)}});
  std::vector<char> picture;
  llvm::cantFail(llvm::decodeBase64(*text.getAsString(), picture));
  return {picture.begin(), picture.end()};
}

Bytes drawWithWebGl(const Scene& scene, const Programs& programs) {
  return drawInBrowser("tests/drawing/webgl_host.js", scene, programs);
}

}  // namespace hlsl2x::drawing
