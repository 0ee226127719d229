// What OpenGL, OpenGL ES and WebGL must enable and set for a shader.
#include <string>

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

#include "ir/host_needs.h"
#include "link/coordinates.h"
#include "reflect/requirements.h"

namespace hlsl2x::reflect {
namespace {

using ir::Storage;
using ir::SystemValue;

/// One extension of the API brings all those of the language for subgroups, and a query says which it has.
void needLanguageExtension(const ir::Module& module, llvm::StringRef name) {
  if (!name.consume_front("GL_KHR_shader_subgroup_")) return needExtension(module, name);
  needExtension(module, "GL_KHR_shader_subgroup");
  needFeature(module, "GL_SUBGROUP_SUPPORTED_FEATURES_KHR", "GL_SUBGROUP_FEATURE_" + name.upper() + "_BIT_KHR");
}

/// Records the text's extensions, and gives the number of its #version. Of those that an #if chooses among, the last
/// is taken.
unsigned readDirectives(const FinishedShader& shader) {
  unsigned version = 0, depth = 0;
  llvm::StringRef pending;
  for (llvm::StringRef line : llvm::split(shader.output, '\n')) {
    // The directives come before any comment of the source's, whose lines could look like them.
    if (line.contains("/*")) break;
    if (line.consume_front("#version ")) line.consumeInteger(10, version);
    if (line.starts_with("#if")) ++depth;
    if (line.starts_with("#endif")) --depth;
    if (line.consume_front("#extension ") && line.ends_with("require")) pending = line.split(':').first.trim();
    if (depth == 0 && !pending.empty()) needLanguageExtension(shader.module, std::exchange(pending, {}));
  }
  return version;
}

std::string apiVersionOf(unsigned language) {
  switch (language) {
    case 100:
    case 110: return "2.0";
    case 120: return "2.1";
    case 130: return "3.0";
    case 140: return "3.1";
    case 150: return "3.2";
    default: return std::to_string(language / 100) + "." + std::to_string(language / 10 % 10);
  }
}

void findRasteriserState(const FinishedShader& shader, const ir::EntryPoint& entry, unsigned version) {
  const ir::Module& module = shader.module;
  const link::Coordinates coordinates = link::coordinatesOf(shader.options);
  const bool isEs = shader.options.target == Target::Essl;
  // An upper left origin turns the picture over but keeps each triangle's winding; a flip in the shader turns both.
  needState(module, "glFrontFace", coordinates.flipY ? "GL_CCW" : "GL_CW");
  if (!coordinates.flipY) needState(module, "glClipControl.origin", "GL_UPPER_LEFT");
  if (!coordinates.remapDepth) needState(module, "glClipControl.depth", "GL_ZERO_TO_ONE");
  if ((!coordinates.flipY || !coordinates.remapDepth) && (isEs || version < 450))
    needExtension(module, isEs ? "GL_EXT_clip_control" : "GL_ARB_clip_control");

  if (const ir::Variable* distances = findSystemValue(entry, SystemValue::ClipDistance, Storage::Output))
    for (uint32_t i = 0; i < distances->type->length; ++i)
      needState(module, "glEnable", "GL_CLIP_DISTANCE" + std::to_string(i));
  if (!isEs && findSystemValue(entry, SystemValue::PointSize, Storage::Output))
    needState(module, "glEnable", "GL_PROGRAM_POINT_SIZE");
}

bool hasFlatInput(const ir::EntryPoint& entry) {
  return llvm::any_of(entry.interface, [](const ir::Variable* variable) {
    if (!variable->varying || variable->storage != Storage::Input) return false;
    const ir::ScalarKind kind = variable->type->withoutArrays()->scalar;
    return variable->varying->systemValue == SystemValue::None &&
           (variable->varying->interpolation.flat || !ir::isFloat(kind) || kind == ir::ScalarKind::Double);
  });
}

bool samplesCubeMap(const Reflection& reflection) {
  return llvm::any_of(reflection.resources, [](const ReflectedResource& resource) {
    return resource.used && (resource.view == TextureView::Cube || resource.view == TextureView::CubeArray);
  });
}

}  // namespace

std::string findOpenGlNeeds(const FinishedShader& shader) {
  const ir::Module& module = shader.module;
  const bool isEs = shader.options.target == Target::Essl;
  const unsigned version = readDirectives(shader);
  for (const ir::EntryPoint* entry : module.entryPoints) {
    if (writesPosition(*entry)) findRasteriserState(shader, *entry, version);
    if (entry->stage == Stage::Hull && entry->inputControlPoints != 0)
      needState(module, "glPatchParameteri.GL_PATCH_VERTICES", std::to_string(entry->inputControlPoints));
    if (entry->stage != Stage::Pixel || !hasFlatInput(*entry)) continue;
    // Direct3D takes a flat value from a primitive's first vertex. OpenGL ES always takes the last.
    if (isEs)
      needState(module, "indexOrder", "first-vertex-last");
    else
      needState(module, "glProvokingVertex", "GL_FIRST_VERTEX_CONVENTION");
  }
  // OpenGL ES always filters across a cube's edges, as Direct3D does.
  if (!isEs && samplesCubeMap(shader.reflection)) needState(module, "glEnable", "GL_TEXTURE_CUBE_MAP_SEAMLESS");
  return apiVersionOf(version);
}

std::string webGlExtensionFor(llvm::StringRef extension) {
  extension.consume_front("GL_");
  return llvm::StringSwitch<llvm::StringRef>(extension)
      .Case("ANGLE_multi_draw", "WEBGL_multi_draw")
      .Case("ANGLE_base_vertex_base_instance_shader_builtin", "WEBGL_draw_instanced_base_vertex_base_instance")
      .Case("EXT_blend_func_extended", "WEBGL_blend_func_extended")
      .Case("EXT_clip_cull_distance", "WEBGL_clip_cull_distance")
      .Case("EXT_draw_buffers", "WEBGL_draw_buffers")
      .Default(extension)
      .str();
}

}  // namespace hlsl2x::reflect
