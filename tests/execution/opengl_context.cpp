#include "tests/execution/opengl_context.h"

#include <cstdlib>
#include <stdexcept>

#include <EGL/eglext.h>

namespace hlsl2x::execution {
namespace {

EGLDisplay softwareDisplay() {
  static const EGLDisplay display = [] {
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    const EGLDisplay opened = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
    check(eglInitialize(opened, nullptr, nullptr), "no EGL display; is libegl-mesa0 installed?");
    return opened;
  }();
  return display;
}

}  // namespace

void check(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::runtime_error("OpenGL: " + what);
}

GlContext::GlContext(bool isEs) {
  const EGLDisplay display = softwareDisplay();
  eglBindAPI(isEs ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, isEs ? 3 : 4, EGL_CONTEXT_MINOR_VERSION, isEs ? 2 : 5, EGL_NONE};
  context_ = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  check(context_ && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_), "no context");
}

GlContext::~GlContext() {
  eglMakeCurrent(softwareDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(softwareDisplay(), context_);
}

GLuint linkProgram(const std::vector<Shader>& shaders) {
  static constexpr GLenum kStages[] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                       GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};
  char log[4096] = "";
  GLint succeeded = 0;
  const GLuint program = glCreateProgram();
  for (const Shader& shader : shaders) {
    const GLuint object = glCreateShader(kStages[static_cast<size_t>(shader.reflection.entryPoints.at(0).stage)]);
    const char* text = shader.code.c_str();
    glShaderSource(object, 1, &text, nullptr);
    glCompileShader(object);
    glGetShaderiv(object, GL_COMPILE_STATUS, &succeeded);
    glGetShaderInfoLog(object, sizeof log, nullptr, log);
    check(succeeded, log + shader.code);
    glAttachShader(program, object);
  }
  glLinkProgram(program);
  glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
  glGetProgramInfoLog(program, sizeof log, nullptr, log);
  check(succeeded, log);
  return program;
}

GLuint makeBuffer(const void* bytes, size_t size) {
  GLuint buffer = 0;
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(size), bytes, GL_DYNAMIC_COPY);
  return buffer;
}

GLuint bindNewFramebuffer() {
  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  return framebuffer;
}

}  // namespace hlsl2x::execution
