// A frame as data, in Direct3D's terms. A host knows nothing else of it: it finds where things go in reflection.
//
// Every draw has Direct3D's default rasteriser state, which culls back faces, and passes depths that are less or equal.
// Every pass starts from a colour of zeros and a depth of one.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tests/execution/device.h"

namespace hlsl2x::drawing {

using execution::Bytes;
using execution::Shader;

enum class Format : uint8_t { Rgba8, R32Uint, Depth32 };

struct Texture {
  uint32_t width = 1, height = 1;
  Bytes texels;  ///< Four bytes each, from the top row down, face by face. Empty for a target.
  Format format = Format::Rgba8;
  bool isCube = false;
  uint32_t samples = 1;
};

/// Its filter is linear.
struct Sampler {
  bool repeats = false;
  bool compares = false;  ///< Passes where the reference is less than the texel, or equal.
};

/// The values of one vertex input: 32 bits each, and floats unless they are unsigned integers.
struct Stream {
  uint32_t components = 1;
  Bytes values;
  bool isInteger = false;
  bool isPerInstance = false;
};

struct Mesh {
  std::map<std::string, Stream> streams;  ///< By semantic, with its index.
  std::vector<uint32_t> indices;          ///< A list of triangles.
  uint32_t instances = 1;
};

struct EntryPoint {
  std::string file, name;
};

struct Draw {
  std::string program, mesh;
  std::map<std::string, std::string> textures;           ///< From the shader's name to the scene's.
  std::map<std::string, std::vector<double>> constants;  ///< By a member's name: its scalars, a matrix row by row.
};

struct Pass {
  std::vector<std::string> targets;
  std::vector<std::string> resolved;  ///< Where each multisampled target goes at the end.
  std::string depth;
  std::vector<Draw> draws;
};

struct Scene {
  std::map<std::string, std::vector<EntryPoint>> programs;
  std::map<std::string, Texture> textures;
  std::map<std::string, Sampler> samplers;  ///< By the shaders' names.
  std::map<std::string, Mesh> meshes;
  std::vector<Pass> passes;  ///< The last one's target is the picture.

  const Texture& firstTarget(const Pass& pass) const {
    return textures.at(pass.targets.empty() ? pass.depth : pass.targets[0]);
  }
};

/// The scene's programs for one target, by name.
using Programs = std::map<std::string, std::vector<Shader>>;

/// `bufferSize` bytes, with the draw's constants where reflection says that they lie.
Bytes fillBuffer(const Draw& draw, const ReflectedResource& buffer, const Reflection& reflection);
/// The draw's stream for a vertex input.
const Stream& streamFor(const Mesh& mesh, const ReflectedVarying& input);

// Each host draws the scene and gives the picture, from the top row down. It throws what its API complains of.
Bytes drawWithVulkan(const Scene& scene, const Programs& programs);
Bytes drawWithOpenGl(const Scene& scene, const Programs& programs);
Bytes drawWithWebGl(const Scene& scene, const Programs& programs);
Bytes drawWithWebGpu(const Scene& scene, const Programs& programs);

}  // namespace hlsl2x::drawing
