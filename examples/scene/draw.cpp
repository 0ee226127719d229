// Draws three gems and their shadows with OpenGL 3.3. It names no slot or location, and sets no convention of
// Direct3D's by itself: all that comes from the header.
//
//     hlsl2x build shaders.json && c++ -std=c++20 draw.cpp -lEGL -lOpenGL -o draw && ./draw > gems.ppm
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>
#include <vector>

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include "out/shaders.h"

using hlsl2x::tables::List;
using hlsl2x::tables::Shader;

constexpr int kSize = 256;

// What the application has, under the names that the HLSL gives it.
std::map<std::string_view, std::span<const std::byte>> buffers;
std::map<std::string_view, GLuint> textures, samplers;
std::map<std::string_view, std::vector<std::array<float, 4>>> attributes;

GLuint makeBuffer(GLenum target, std::span<const std::byte> bytes, std::size_t size) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, size, nullptr, GL_STATIC_DRAW);
  glBufferSubData(target, 0, bytes.size(), bytes.data());
  return buffer;
}

GLuint makeTexture(GLenum target, GLenum format, int width, int height, const void* texels) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  for (int face = 0; face < (target == GL_TEXTURE_2D ? 1 : 6); ++face)
    glTexImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, format, width, height, 0,
                 format, GL_FLOAT, texels);
  return texture;
}

GLuint makeSampler(GLenum filter, GLenum comparison = GL_NONE) {
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, comparison);
  return sampler;
}

GLuint makeProgram(List<Shader> stages) {
  const GLuint program = glCreateProgram();
  for (const Shader& stage : stages) {
    const GLuint shader = glCreateShader(stage.stage == "vertex" ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    const char* text = static_cast<const char*>(stage.code);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  return program;
}

void bindStage(const Shader& stage, GLuint program) {
  for (const auto& resource : stage.resources) {
    if (resource.bufferSize != 0) {
      glBindBufferBase(GL_UNIFORM_BUFFER, resource.binding,
                       makeBuffer(GL_UNIFORM_BUFFER, buffers.at(resource.name), resource.bufferSize));
      glUniformBlockBinding(program, glGetUniformBlockIndex(program, resource.outputName.data()), resource.binding);
    } else if (!resource.texture.empty()) {
      glActiveTexture(GL_TEXTURE0 + resource.binding);
      glBindTexture(resource.view == "cube" ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D, textures.at(resource.texture));
      glBindSampler(resource.binding,
                    resource.nearestSampler ? makeSampler(GL_NEAREST) : samplers.at(resource.sampler));
      glUniform1i(glGetUniformLocation(program, resource.outputName.data()), resource.binding);
    }
  }
  for (const auto& input : stage.inputs) {
    if (input.location == hlsl2x::tables::kNone) continue;
    const auto bytes = std::as_bytes(std::span(attributes.at(input.semantic)));
    makeBuffer(GL_ARRAY_BUFFER, bytes, bytes.size());
    glVertexAttribPointer(input.location, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
    glVertexAttribDivisor(input.location, input.semantic == "PLACE");
    glEnableVertexAttribArray(input.location);
  }
  for (const auto& state : stage.state) {
    if (state.name == "glFrontFace") glFrontFace(state.value == "GL_CW" ? GL_CW : GL_CCW);
    if (state.name == "glProvokingVertex") glProvokingVertex(GL_FIRST_VERTEX_CONVENTION);
    if (state.value == "GL_TEXTURE_CUBE_MAP_SEAMLESS") glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  }
}

void drawPass(List<Shader> stages, GLuint colour, GLuint depth) {
  GLuint framebuffer = 0, vertices = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour, 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
  glViewport(0, 0, kSize, kSize);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glGenVertexArrays(1, &vertices);
  glBindVertexArray(vertices);

  const GLuint program = makeProgram(stages);
  glUseProgram(program);
  for (const Shader& stage : stages) bindStage(stage, program);
  // An octahedron, clockwise as Direct3D has it.
  const std::uint8_t indices[] = {0, 2, 4, 0, 5, 2, 0, 4, 3, 0, 3, 5, 1, 4, 2, 1, 2, 5, 1, 3, 4, 1, 5, 3};
  makeBuffer(GL_ELEMENT_ARRAY_BUFFER, std::as_bytes(std::span(indices)), sizeof indices);
  glDrawElementsInstanced(GL_TRIANGLES, std::size(indices), GL_UNSIGNED_BYTE, nullptr, attributes["PLACE"].size());
}

void openContext() {
  const EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  if (eglInitialize(display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API) &&
      eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                     eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version)))
    return;
  std::fputs("there is no OpenGL 3.3 without a window here\n", stderr);
  std::exit(1);
}

int main() {
  openContext();
  glEnable(GL_CULL_FACE);
  glEnable(GL_DEPTH_TEST);
  attributes["POSITION"] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
  attributes["NORMAL"] = attributes["TEXCOORD"] = attributes["POSITION"];
  attributes["COLOR"].assign(6, {1, 1, 1});
  attributes["PLACE"] = {{-0.4f, 0.4f, -0.4f, 0.3f}, {0, -0.1f, 0.5f, 0.8f}, {0.55f, -0.55f, -0.4f, 0.3f}};
  const float tints[] = {1, 0.2f, 0.2f, 0.2f, 1, 0.6f, 0.4f, 0.6f, 1}, white[] = {1, 1, 1};
  textures = {{"tints", makeTexture(GL_TEXTURE_2D, GL_RGB, 3, 1, tints)},
              {"albedo", makeTexture(GL_TEXTURE_2D, GL_RGB, 1, 1, white)},
              {"sky", makeTexture(GL_TEXTURE_CUBE_MAP, GL_RGB, 1, 1, white)},
              {"shadowMap", makeTexture(GL_TEXTURE_2D, GL_DEPTH_COMPONENT, kSize, kSize, nullptr)}};
  samplers = {{"tiling", makeSampler(GL_LINEAR)}, {"shadowTest", makeSampler(GL_LINEAR, GL_COMPARE_REF_TO_TEXTURE)}};

  // Both look along z, the sun from the upper left. The header says that these matrices are stored column by column.
  shaders::Camera camera;
  shaders::Lighting lighting{};
  lighting.worldToShadow = {{{0.7f, 0, 0, 0}, {0, 0.7f, 0, 0}, {-0.25f, 0.25f, 0.25f, 0}, {0, 0, 0.5f, 1}}};
  lighting.ambient = 0.3f;
  lighting.toSun = {-0.32f, 0.32f, -0.89f};
  lighting.eye = {0, 0, -10};
  const shaders::Material material{.faceted = true, .mirrorAndGlow = {0, 0}};
  buffers = {{"Camera", std::as_bytes(std::span(&camera, 1))},
             {"Lighting", std::as_bytes(std::span(&lighting, 1))},
             {"Material", std::as_bytes(std::span(&material, 1))}};

  const GLuint colour = makeTexture(GL_TEXTURE_2D, GL_RGBA, kSize, kSize, nullptr);
  const GLuint depth = makeTexture(GL_TEXTURE_2D, GL_DEPTH_COMPONENT, kSize, kSize, nullptr);
  camera.worldToClip = lighting.worldToShadow;
  drawPass(shaders::instanced_shadow::find(shaders::Target::gl33), colour, textures["shadowMap"]);
  camera.worldToClip = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0.25f, 0}, {0, 0, 0.5f, 1}}};
  drawPass(shaders::instanced::find(shaders::Target::gl33), colour, depth);

  // Row 0 is the top one, as in Direct3D.
  std::vector<std::uint8_t> picture(kSize * kSize * 3);
  glReadPixels(0, 0, kSize, kSize, GL_RGB, GL_UNSIGNED_BYTE, picture.data());
  std::printf("P6 %d %d 255\n", kSize, kSize);
  std::fwrite(picture.data(), 1, picture.size(), stdout);
  return glGetError() == GL_NO_ERROR ? 0 : 1;
}
