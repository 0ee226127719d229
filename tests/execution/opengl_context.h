// The plain OpenGL under the OpenGL devices: Mesa's llvmpipe through EGL.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <GL/glcorearb.h>

#include "tests/execution/device.h"

namespace hlsl2x::execution {

/// Throws unless it succeeded.
void check(bool succeeded, const std::string& what);

/// Current for as long as it lives. Its objects go with it.
class GlContext {
 public:
  explicit GlContext(bool isEs);
  GlContext(const GlContext&) = delete;
  ~GlContext();

 private:
  EGLContext context_;
};

/// Throws the driver's log if the shaders do not compile and link.
GLuint linkProgram(const std::vector<Shader>& shaders);
/// Leaves it bound as GL_ARRAY_BUFFER.
GLuint makeBuffer(const void* bytes, size_t size);
GLuint bindNewFramebuffer();

}  // namespace hlsl2x::execution
