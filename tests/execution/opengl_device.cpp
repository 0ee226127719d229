// Binds everything as an application must: from reflection alone, and by name where the version has no bindings.
#include "tests/execution/opengl_device.h"

#include <algorithm>
#include <cstring>
#include <map>

#include <llvm/Support/MathExtras.h>

#include "tests/execution/opengl_context.h"

namespace hlsl2x::execution {
namespace {

constexpr unsigned kWordSize = 4;

struct GlFormat {
  GLenum internal, layout, type;
};

GlFormat glFormatOf(Format format) {
  switch (format) {
    case Format::RFloat: return {GL_R32F, GL_RED, GL_FLOAT};
    case Format::RgFloat: return {GL_RG32F, GL_RG, GL_FLOAT};
    case Format::RgbaFloat: return {GL_RGBA32F, GL_RGBA, GL_FLOAT};
    case Format::RUint: return {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT};
    case Format::RgbaUint: return {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case Format::RInt: return {GL_R32I, GL_RED_INTEGER, GL_INT};
    case Format::RgbaInt: return {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT};
    case Format::Depth: break;
  }
  return {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT};
}

/// Drops components from each texel, or adds zeros.
Bytes withComponents(const Bytes& texels, unsigned from, unsigned to) {
  const size_t count = texels.size() / (from * kWordSize);
  Bytes result(count * to * kWordSize);
  for (size_t texel = 0; texel < count; ++texel)
    std::memcpy(&result[texel * to * kWordSize], &texels[texel * from * kWordSize], std::min(from, to) * kWordSize);
  return result;
}

void readBuffer(GLuint buffer, void* bytes, size_t size) {
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  std::memcpy(bytes, glMapBufferRange(GL_ARRAY_BUFFER, 0, static_cast<GLsizeiptr>(size), GL_MAP_READ_BIT), size);
  glUnmapBuffer(GL_ARRAY_BUFFER);
}

GLuint makeSampler(const Resource& resource) {
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, resource.linear ? GL_LINEAR : GL_NEAREST);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                      resource.linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
  for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
    glSamplerParameteri(sampler, axis, resource.repeat ? GL_REPEAT : GL_CLAMP_TO_EDGE);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_MODE, resource.compareLess ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  glSamplerParameteri(sampler, GL_TEXTURE_COMPARE_FUNC, GL_LESS);
  return sampler;
}

/// The four components of the read framebuffer's texels.
Bytes readPixels(uint32_t width, uint32_t height, GLenum type) {
  Bytes pixels(size_t{width} * height * 4 * kWordSize);
  glReadPixels(0, 0, width, height, type == GL_FLOAT ? GL_RGBA : GL_RGBA_INTEGER, type, pixels.data());
  return pixels;
}

/// A resource of the job, as OpenGL holds it.
struct Object {
  Resource* resource = nullptr;
  Format format = Format::RgbaFloat;
  GLenum target = 0;
  GLuint buffer = 0, counter = 0, texture = 0;
  bool written = false;
};

class GlRun {
 public:
  GlRun(Job& job, bool isEs, bool bindsByName) : context_(isEs), job_(job), isEs_(isEs), bindsByName_(bindsByName) {}

  void run() {
    program_ = linkProgram(job_.shaders);
    glUseProgram(program_);
    for (const Shader& shader : job_.shaders) tessellates_ |= shader.reflection.entryPoints.at(0).stage == Stage::Hull;
    for (const Shader& shader : job_.shaders)
      for (const ReflectedResource& resource : shader.reflection.resources)
        for (uint32_t element = 0; resource.used && resource.slot && element < resource.count; ++element)
          bind(resource, element, shader.reflection);
    check(glGetError() == GL_NO_ERROR, "binding failed");
    if (job_.isDraw())
      draw();
    else
      glDispatchCompute(job_.groups[0], job_.groups[1], job_.groups[2]);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    for (const auto& [resource, object] : objects_)
      if (object.written) readBack(object);
    check(glGetError() == GL_NO_ERROR, "the run failed");
  }

 private:
  void bind(const ReflectedResource& reflected, uint32_t element, const Reflection& reflection) {
    const GLuint unit = reflected.slot->binding + element;
    const std::string name = reflected.outputName + (reflected.count > 1 ? "[" + std::to_string(element) + "]" : "");
    if (!reflected.texture.empty()) {
      const uint32_t samplerCount = reflected.sampler.empty() ? 1 : reflection.findResource(reflected.sampler)->count;
      const Object& texture = objectFor(job_.resource(reflected.texture, element / samplerCount), false);
      glActiveTexture(GL_TEXTURE0 + unit);
      glBindTexture(texture.target, texture.texture);
      if (!reflected.sampler.empty())
        glBindSampler(unit, makeSampler(job_.resource(reflected.sampler, element % samplerCount)));
      if (bindsByName_) glUniform1i(glGetUniformLocation(program_, name.c_str()), unit);
      return;
    }
    Resource& resource = job_.resource(reflected.name, element);
    const bool isUniform =
        reflected.kind == ResourceKind::ConstantBuffer || reflected.kind == ResourceKind::PushConstants;
    // A uniform block takes whole registers.
    if (isUniform) resource.bytes.resize(llvm::alignTo(resource.bytes.size(), 4 * kWordSize));
    const Object& object = objectFor(resource, reflected.writable);
    if (object.texture) {
      glBindImageTexture(unit, object.texture, 0, GL_TRUE, 0, GL_READ_WRITE, glFormatOf(object.format).internal);
    } else if (isUniform) {
      glBindBufferBase(GL_UNIFORM_BUFFER, unit, object.buffer);
      const GLuint block = glGetUniformBlockIndex(program_, name.c_str());
      if (bindsByName_ && block != GL_INVALID_INDEX) glUniformBlockBinding(program_, block, unit);
    } else {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, object.buffer);
      if (reflected.counterSlot)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, reflected.counterSlot->binding + element, object.counter);
    }
  }

  const Object& objectFor(Resource& resource, bool written) {
    const auto [entry, isNew] = objects_.try_emplace(&resource);
    Object& object = entry->second;
    if (!isNew) return object;
    // ES has no image format of two components.
    object = {.resource = &resource,
              .format = isEs_ && written && resource.format == Format::RgFloat ? Format::RgbaFloat : resource.format,
              .written = written};
    if (resource.kind == Resource::Kind::Buffer) {
      object.buffer = makeBuffer(resource.bytes.data(), resource.bytes.size());
      object.counter = makeBuffer(&resource.counter, sizeof resource.counter);
    } else {
      makeTexture(object);
    }
    return object;
  }

  void makeTexture(Object& object) const {
    static constexpr GLenum kTargets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D,
                                          GL_TEXTURE_CUBE_MAP};
    const Resource& resource = *object.resource;
    const Bytes texels = withComponents(resource.bytes, componentCount(resource.format), componentCount(object.format));
    object.target = resource.kind == Resource::Kind::TypedBuffer ? GL_TEXTURE_BUFFER
                                                                 : kTargets[static_cast<size_t>(resource.shape)];
    if (isEs_ && object.target == GL_TEXTURE_1D) object.target = GL_TEXTURE_2D;
    glActiveTexture(kScratchUnit);
    glGenTextures(1, &object.texture);
    glBindTexture(object.target, object.texture);
    if (object.target != GL_TEXTURE_BUFFER) return upload(object, texels.data());
    object.buffer = makeBuffer(texels.data(), texels.size());
    glTexBuffer(GL_TEXTURE_BUFFER, glFormatOf(object.format).internal, object.buffer);
  }

  static void upload(const Object& object, const uint8_t* texels) {
    const GLenum target = object.target;
    const auto [internal, layout, type] = glFormatOf(object.format);
    const GLint levels = object.resource->levels;
    auto [width, height, depth] = object.resource->size;
    const bool hasDepth = target == GL_TEXTURE_3D || target == GL_TEXTURE_2D_ARRAY;
    if (target == GL_TEXTURE_1D)
      glTexStorage1D(target, levels, internal, width);
    else if (hasDepth)
      glTexStorage3D(target, levels, internal, width, height, depth);
    else
      glTexStorage2D(target, levels, internal, width, height);
    // A texture of integers is incomplete, even for a fetch, while its filter is linear.
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);

    for (GLint level = 0; level < levels; ++level) {
      for (uint32_t layer = 0; layer < depth;
           ++layer, texels += size_t{width} * height * componentCount(object.format) * kWordSize) {
        if (target == GL_TEXTURE_1D)
          glTexSubImage1D(target, level, 0, width, layout, type, texels);
        else if (hasDepth)
          glTexSubImage3D(target, level, 0, 0, layer, width, height, 1, layout, type, texels);
        else
          glTexSubImage2D(target == GL_TEXTURE_2D ? target : GL_TEXTURE_CUBE_MAP_POSITIVE_X + layer, level, 0, 0, width,
                          height, layout, type, texels);
      }
      width = std::max(width / 2, 1u);
      height = std::max(height / 2, 1u);
      if (target == GL_TEXTURE_3D) depth = std::max(depth / 2, 1u);
    }
  }

  void draw() {
    Draw& wanted = job_.draw;
    GLuint vertices = 0, target = 0;
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    for (const ReflectedVarying& input : job_.shaders.front().reflection.entryPoints.front().inputs) {
      if (!input.location) continue;
      const std::vector<float>& values = wanted.attribute(input).values;
      makeBuffer(values.data(), values.size() * sizeof(float));
      glVertexAttribPointer(*input.location, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
      glEnableVertexAttribArray(*input.location);
    }
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, wanted.width, wanted.height);
    bindNewFramebuffer();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glViewport(0, 0, wanted.width, wanted.height);
    glClear(GL_COLOR_BUFFER_BIT);
    // With y flipped, Direct3D's clockwise front faces are OpenGL's default.
    glDrawArrays(tessellates_ ? GL_PATCHES : GL_TRIANGLES, 0, wanted.vertexCount);
    wanted.pixels = readPixels(wanted.width, wanted.height, GL_FLOAT);
  }

  static void readBack(const Object& object) {
    Resource& resource = *object.resource;
    const unsigned components = componentCount(resource.format);
    if (!object.texture) {
      readBuffer(object.buffer, resource.bytes.data(), resource.bytes.size());
      readBuffer(object.counter, &resource.counter, sizeof resource.counter);
    } else if (object.buffer) {
      Bytes texels = withComponents(resource.bytes, components, componentCount(object.format));
      readBuffer(object.buffer, texels.data(), texels.size());
      resource.bytes = withComponents(texels, componentCount(object.format), components);
    } else {
      bindNewFramebuffer();
      auto next = resource.bytes.begin();
      for (uint32_t layer = 0; layer < resource.size[2]; ++layer) {
        if (object.target == GL_TEXTURE_1D || object.target == GL_TEXTURE_2D)
          glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, object.texture, 0);
        else
          glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, object.texture, 0, layer);
        const Bytes pixels = readPixels(resource.size[0], resource.size[1], glFormatOf(object.format).type);
        next = std::ranges::copy(withComponents(pixels, 4, components), next).out;
      }
    }
  }

  /// Where textures are bound while they are filled; no shader's unit is so high.
  static constexpr GLenum kScratchUnit = GL_TEXTURE0 + 96;

  GlContext context_;
  Job& job_;
  const bool isEs_, bindsByName_;
  GLuint program_ = 0;
  bool tessellates_ = false;
  std::map<Resource*, Object> objects_;  ///< In the order of the job's list, into which the keys point.
};

class OpenGlDevice : public Device {
 public:
  OpenGlDevice(Target target, unsigned version) : target_(target), version_(version) {}

  void configure(Options& options) const override {
    options.target = target_;
    options.openGl.version = version_;
    options.stageInterface.flipY = true;
    options.stageInterface.depthMinusOneToOne = true;
  }

  bool has(std::string_view feature) const override {
    return feature == "draw" || (target_ == Target::Glsl && (feature == "double" || feature == "int64"));
  }

  void run(Job& job) override {
    const bool isEs = target_ == Target::Essl;
    GlRun(job, isEs, version_ < (isEs ? 310 : 420)).run();
  }

 private:
  const Target target_;
  const unsigned version_;
};

const DeviceRegistration kDesktop("opengl", [] { return makeOpenGlDevice(Target::Glsl, 450); });
const DeviceRegistration kEmbedded("es", [] { return makeOpenGlDevice(Target::Essl, 320); });

}  // namespace

std::unique_ptr<Device> makeOpenGlDevice(Target target, unsigned version) {
  return std::make_unique<OpenGlDevice>(target, version);
}

}  // namespace hlsl2x::execution
