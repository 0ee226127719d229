// Something that runs compiled shaders. The harness compiles each case, and compares what comes back.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "hlsl2x/options.h"
#include "hlsl2x/reflection.h"

namespace hlsl2x::execution {

using Bytes = std::vector<uint8_t>;

/// Every component has 32 bits. Depth is one float.
enum class Format : uint8_t { RFloat, RgFloat, RgbaFloat, RUint, RgbaUint, RInt, RgbaInt, Depth };
unsigned componentCount(Format format);

enum class Shape : uint8_t { Texture1D, Texture2D, Texture2DArray, Texture3D, Cube };

/// A place in a buffer that the device fills with the address of another.
struct Address {
  uint32_t offset = 0;
  std::string target;
};

/// What is bound to one resource, or to one element of an array of them.
struct Resource {
  enum class Kind : uint8_t { Buffer, TypedBuffer, Texture, Sampler };

  std::string name;  ///< That of a ReflectedResource, which says how and where to bind it.
  uint32_t element = 0;
  Kind kind = Kind::Buffer;  ///< Buffer is also for constant buffers and push constants.

  /// A texture's are tightly packed: level by level, and in a level layer by layer and row by row.
  Bytes bytes;
  uint32_t counter = 0;  ///< A structured buffer's hidden counter.
  std::vector<Address> addresses;

  Format format = Format::RgbaFloat;
  Shape shape = Shape::Texture2D;
  std::array<uint32_t, 3> size = {1, 1, 1};  ///< The third is the depth, the layers, or a cube's 6.
  uint32_t levels = 1;

  bool linear = false;       ///< A sampler's filter, within and between levels.
  bool repeat = false;       ///< Otherwise it clamps to the edge.
  bool compareLess = false;  ///< A comparison sampler that passes where the reference is less than the texel.
};

struct Shader {
  std::string code;
  Reflection reflection;  ///< Has one entry point.
};

/// A float4 for each vertex, for the vertex shader's input of this semantic.
struct VertexAttribute {
  std::string semantic;
  uint32_t semanticIndex = 0;
  std::vector<float> values;
};

/// A list of triangles, with no culling, blending or depth test, into one RgbaFloat target that starts as zeros.
struct Draw {
  uint32_t vertexCount = 3;
  uint32_t width = 1, height = 1;
  std::vector<VertexAttribute> attributes;
  bool shadersFlipY = false;  ///< Otherwise a device whose rows are not Direct3D's must flip them itself.
  Bytes pixels;               ///< The result. Row 0 is Direct3D's: the top, where clip-space y is 1.

  /// Throws if the case gives none.
  VertexAttribute& attribute(const ReflectedVarying& input);
};

struct Job {
  std::vector<Shader> shaders;  ///< A compute shader; or the stages of a draw, in order.
  std::vector<Resource> resources;
  std::array<uint32_t, 3> groups = {1, 1, 1};
  Draw draw;

  bool isDraw() const { return shaders.size() > 1; }
  /// Throws if the case gives none.
  Resource& resource(std::string_view name, uint32_t element = 0);
};

class Device {
 public:
  virtual ~Device() = default;

  /// Sets the target, route, version and coordinate conventions with which the harness compiles for this device.
  virtual void configure(Options& options) const = 0;

  /// Whether the device has what a case's `needs:` line names: "draw", "wave", "int16", "half", "int64", "double",
  /// "int64-atomics", "resource-indexing", "heaps" (and unbounded arrays), "buffer-pointers" or "clip-distances". If
  /// not, the case is compiled but not run.
  virtual bool has(std::string_view feature) const = 0;

  /// What must be installed before it can run anything, or null.
  virtual const char* missingTool() const { return nullptr; }

  /// Binds what the reflections list as used, and runs the job. Then it reads back `bytes` and `counter` of all that is
  /// writable, and a draw's `pixels`. Throws std::runtime_error, with the driver's log, if it cannot.
  virtual void run(Job& job) = 0;
};

/// A constant of this type at namespace scope adds a device, on which every case and property test then runs.
/// The name is an identifier, by which a case's `refused:` line names the device: "vulkan", "glslang", "opengl", "es",
/// "metal" or "webgpu". The device is made on first use; if `make` throws std::runtime_error, its tests fail with the
/// message.
struct DeviceRegistration {
  DeviceRegistration(std::string name, std::function<std::unique_ptr<Device>()> make);
};

}  // namespace hlsl2x::execution
