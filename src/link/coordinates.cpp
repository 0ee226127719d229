#include "link/coordinates.h"

namespace hlsl2x::link {
namespace {

bool isVulkan(Target target) { return target == Target::Spirv || target == Target::VulkanGlsl; }
bool isOpenGl(Target target) { return target == Target::Glsl || target == Target::Essl; }

}  // namespace

Coordinates coordinatesOf(const Options& options) {
  if (isDirect3D(options.target)) return {};
  const bool native = options.convention == Convention::Native;
  const bool khronos = isVulkan(options.target) || isOpenGl(options.target);
  return {.flipY = options.stageInterface.flipY.value_or(native && khronos),
          .remapDepth = options.stageInterface.depthMinusOneToOne.value_or(native && isOpenGl(options.target)),
          .centrePosition = native && (khronos || options.target == Target::Wgsl)};
}

// Desktop OpenGL's points have a size of 1 by default. After the vertex shader, writing one takes a device feature,
// and Metal refuses a pipeline that states another topology than points if its vertex function writes one.
bool writesPointSize(const Options& options, Stage stage) {
  if (isDirect3D(options.target)) return false;
  const bool isNeeded = isVulkan(options.target) || options.target == Target::Essl;
  return options.stageInterface.writePointSize.value_or(options.convention == Convention::Native && isNeeded &&
                                                        stage == Stage::Vertex);
}

}  // namespace hlsl2x::link
