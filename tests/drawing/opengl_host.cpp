// Draws with the calls of OpenGL 3.3 and OpenGL ES 3.0, and sets only the state that reflection lists.
#include <algorithm>
#include <map>

#include "tests/drawing/scene.h"
#include "tests/execution/opengl_context.h"

namespace hlsl2x::drawing {
namespace {

using execution::check;
using execution::makeBuffer;

GLenum enumerantNamed(const std::string& name) {
#define NAMED(enumerant)  \
  {                       \
    #enumerant, enumerant \
  }
  static const std::map<std::string, GLenum> kEnumerants = {NAMED(GL_CW),
                                                            NAMED(GL_CCW),
                                                            NAMED(GL_CLIP_DISTANCE0),
                                                            NAMED(GL_FIRST_VERTEX_CONVENTION),
                                                            NAMED(GL_PROGRAM_POINT_SIZE),
                                                            NAMED(GL_TEXTURE_CUBE_MAP_SEAMLESS),
                                                            NAMED(GL_UPPER_LEFT),
                                                            NAMED(GL_ZERO_TO_ONE)};
  check(kEnumerants.contains(name), "this host does not know " + name);
  return kEnumerants.at(name);
}

/// Sets a program's state, and puts OpenGL's defaults back afterwards.
class FixedState {
 public:
  explicit FixedState(const std::vector<Shader>& program) {
    for (const Shader& shader : program)
      for (const ReflectedSetting& state : shader.reflection.requirements.state) set(state);
  }
  FixedState(const FixedState&) = delete;
  ~FixedState() {
    for (const GLenum capability : enabled_) glDisable(capability);
    if (provokesFirst_) glProvokingVertex(GL_LAST_VERTEX_CONVENTION);
  }

  bool rotatesIndices = false;

 private:
  void set(const ReflectedSetting& state) {
    if (state.name == "glEnable") {
      glEnable(enabled_.emplace_back(enumerantNamed(state.value)));
    } else if (state.name == "glFrontFace") {
      glFrontFace(enumerantNamed(state.value));
    } else if (state.name == "glProvokingVertex") {
      glProvokingVertex(enumerantNamed(state.value));
      provokesFirst_ = true;
    } else if (state.owner == "glClipControl") {
      (state.name == "origin" ? origin_ : depth_) = enumerantNamed(state.value);
      glClipControl(origin_, depth_);
    } else if (state.name == "indexOrder") {
      rotatesIndices = true;
    } else {
      // Every draw here starts at vertex 0, which is what a uniform holds until it is set.
      check(state.name == "hlsl_firstVertex", "this host cannot set " + state.owner + " " + state.name);
    }
  }

  std::vector<GLenum> enabled_;
  GLenum origin_ = GL_LOWER_LEFT, depth_ = GL_NEGATIVE_ONE_TO_ONE;
  bool provokesFirst_ = false;
};

GLuint makeSampler(const Sampler& sampler, bool nearest) {
  GLuint object = 0;
  glGenSamplers(1, &object);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glSamplerParameteri(object, filter, nearest ? GL_NEAREST : GL_LINEAR);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T})
    glSamplerParameteri(object, axis, sampler.repeats ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  if (sampler.compares) glSamplerParameteri(object, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  return object;
}

/// A renderbuffer if it is multisampled.
GLuint makeTexture(const Texture& texture) {
  const bool isDepth = texture.format == Format::Depth32, isColour = texture.format == Format::Rgba8;
  const GLenum format = isDepth ? GL_DEPTH_COMPONENT32F : isColour ? GL_RGBA8 : GL_R32UI;
  GLuint object = 0;
  if (texture.samples > 1) {
    glGenRenderbuffers(1, &object);
    glBindRenderbuffer(GL_RENDERBUFFER, object);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, texture.samples, format, texture.width, texture.height);
    return object;
  }
  glGenTextures(1, &object);
  glBindTexture(texture.isCube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D, object);
  for (size_t face = 0; face < (texture.isCube ? 6 : 1); ++face)
    glTexImage2D(texture.isCube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, 0, format, texture.width,
                 texture.height, 0,
                 isDepth    ? GL_DEPTH_COMPONENT
                 : isColour ? GL_RGBA
                            : GL_RED_INTEGER,
                 isDepth    ? GL_FLOAT
                 : isColour ? GL_UNSIGNED_BYTE
                            : GL_UNSIGNED_INT,
                 texture.texels.empty() ? nullptr : &texture.texels[face * texture.width * texture.height * 4]);
  return object;
}

class Frame {
 public:
  Frame(const Scene& scene, const Programs& programs) : scene_(scene), programs_(programs) {}

  Bytes draw() {
    for (const auto& [name, texture] : scene_.textures) textures_[name] = makeTexture(texture);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    for (const Pass& pass : scene_.passes) {
      const Texture& size = scene_.firstTarget(pass);
      const GLuint framebuffer = bindTargets(pass.targets, pass.depth);
      glViewport(0, 0, size.width, size.height);
      glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
      for (const Draw& draw : pass.draws) run(draw);
      for (size_t i = 0; i < pass.resolved.size(); ++i) {
        bindTargets({pass.resolved[i]}, "");
        glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glBlitFramebuffer(0, 0, size.width, size.height, 0, 0, size.width, size.height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
      }
    }
    const Texture& size = scene_.firstTarget(scene_.passes.back());
    Bytes picture(size_t{size.width} * size.height * 4);
    glReadPixels(0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, picture.data());
    check(glGetError() == GL_NO_ERROR, "the frame failed");
    return picture;
  }

 private:
  GLuint bindTargets(const std::vector<std::string>& targets, const std::string& depth) {
    const GLuint framebuffer = execution::bindNewFramebuffer();
    const auto attach = [&](GLenum place, const std::string& name) {
      if (scene_.textures.at(name).samples > 1)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, textures_.at(name));
      else
        glFramebufferTexture2D(GL_FRAMEBUFFER, place, GL_TEXTURE_2D, textures_.at(name), 0);
    };
    std::vector<GLenum> places;
    for (const std::string& name : targets) attach(places.emplace_back(GL_COLOR_ATTACHMENT0 + places.size()), name);
    if (!depth.empty()) attach(GL_DEPTH_ATTACHMENT, depth);
    glDrawBuffers(static_cast<GLsizei>(places.size()), places.data());
    return framebuffer;
  }

  void bind(const Draw& draw, const ReflectedResource& resource, const Reflection& reflection, GLuint program) {
    const ReflectedRequirements& needs = reflection.requirements;
    const bool bindsByName = needs.version < (needs.api == "OpenGL" ? "4.2" : "3.1");
    const GLuint unit = resource.slot->binding;
    if (resource.bufferSize != 0) {
      const Bytes bytes = fillBuffer(draw, resource, reflection);
      glBindBufferBase(GL_UNIFORM_BUFFER, unit, makeBuffer(bytes.data(), bytes.size()));
      const GLuint block = glGetUniformBlockIndex(program, resource.outputName.c_str());
      if (bindsByName && block != GL_INVALID_INDEX) glUniformBlockBinding(program, block, unit);
      return;
    }
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(resource.view == TextureView::Cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                  textures_.at(draw.textures.at(resource.texture)));
    const Sampler sampler = resource.sampler.empty() ? Sampler{} : scene_.samplers.at(resource.sampler);
    glBindSampler(
        unit, resource.sampler.empty() && !resource.nearestSampler ? 0 : makeSampler(sampler, resource.nearestSampler));
    if (bindsByName) glUniform1i(glGetUniformLocation(program, resource.outputName.c_str()), unit);
  }

  static void checkLimits(const ReflectedRequirements& needs) {
#define LIMIT(name) \
  {                 \
    #name, name     \
  }
    static const std::map<std::string, GLenum> kLimits = {LIMIT(GL_MAX_CLIP_DISTANCES),
                                                          LIMIT(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS),
                                                          LIMIT(GL_MAX_DRAW_BUFFERS),
                                                          LIMIT(GL_MAX_FRAGMENT_INPUT_COMPONENTS),
                                                          LIMIT(GL_MAX_FRAGMENT_UNIFORM_BLOCKS),
                                                          LIMIT(GL_MAX_TEXTURE_IMAGE_UNITS),
                                                          LIMIT(GL_MAX_UNIFORM_BLOCK_SIZE),
                                                          LIMIT(GL_MAX_UNIFORM_BUFFER_BINDINGS),
                                                          LIMIT(GL_MAX_VERTEX_ATTRIBS),
                                                          LIMIT(GL_MAX_VERTEX_OUTPUT_COMPONENTS),
                                                          LIMIT(GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS),
                                                          LIMIT(GL_MAX_VERTEX_UNIFORM_BLOCKS)};
    for (const ReflectedLimit& limit : needs.limits) {
      GLint64 most = 0;
      if (kLimits.contains(limit.name)) glGetInteger64v(kLimits.at(limit.name), &most);
      check(most >= limit.least, "too little of " + limit.name);
    }
  }

  static void bindMesh(const Mesh& mesh, const Shader& vertexShader, bool rotatesIndices) {
    GLuint vertices = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    for (const ReflectedVarying& input : vertexShader.reflection.entryPoints.at(0).inputs) {
      if (!input.location) continue;
      const Stream& stream = streamFor(mesh, input);
      makeBuffer(stream.values.data(), stream.values.size());
      if (stream.isInteger)
        glVertexAttribIPointer(*input.location, stream.components, GL_UNSIGNED_INT, 0, nullptr);
      else
        glVertexAttribPointer(*input.location, stream.components, GL_FLOAT, GL_FALSE, 0, nullptr);
      glVertexAttribDivisor(*input.location, stream.isPerInstance);
      glEnableVertexAttribArray(*input.location);
    }
    std::vector<uint32_t> indices = mesh.indices;
    for (auto first = indices.begin(); rotatesIndices && first != indices.end(); first += 3)
      std::rotate(first, first + 1, first + 3);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, makeBuffer(indices.data(), indices.size() * sizeof(uint32_t)));
  }

  void run(const Draw& draw) {
    const std::vector<Shader>& shaders = programs_.at(draw.program);
    GLuint& program = linked_[draw.program];
    if (program == 0) program = execution::linkProgram(shaders);
    glUseProgram(program);
    for (const Shader& shader : shaders) {
      checkLimits(shader.reflection.requirements);
      for (const ReflectedResource& resource : shader.reflection.resources)
        if (resource.used && resource.slot) bind(draw, resource, shader.reflection, program);
    }
    const FixedState state(shaders);
    const Mesh& mesh = scene_.meshes.at(draw.mesh);
    bindMesh(mesh, shaders.front(), state.rotatesIndices);
    glDrawElementsInstanced(GL_TRIANGLES, static_cast<GLsizei>(mesh.indices.size()), GL_UNSIGNED_INT, nullptr,
                            mesh.instances);
    check(glGetError() == GL_NO_ERROR, "a draw of '" + draw.program + "' failed");
  }

  const Scene& scene_;
  const Programs& programs_;
  std::map<std::string, GLuint> textures_, linked_;
};

}  // namespace

Bytes drawWithOpenGl(const Scene& scene, const Programs& programs) {
  const execution::GlContext context(programs.begin()->second.front().reflection.requirements.api == "OpenGL ES");
  return Frame(scene, programs).draw();
}

}  // namespace hlsl2x::drawing
