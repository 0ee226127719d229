#include "tests/execution/metal_draw.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <optional>
#include <stdexcept>

#include "tests/execution/metal_threads.h"

namespace hlsl2x::execution {
namespace {

using metal_cpu::Numbers;
using metal_cpu::Varying;
using Weights = std::array<double, 3>;

struct Vertex {
  struct Output {
    std::string type;
    Numbers numbers;
  };

  std::map<std::string, Output> outputs;  ///< By attribute.
  std::vector<double> clipDistances;
  double x = 0, y = 0, depth = 0, w = 1;  ///< In the target, whose y runs down.
};

struct Fragment {
  double x = 0, y = 0;  ///< The pixel's centre.
  bool covered = false, discarded = false;
  std::optional<Numbers> colour;
};

/// Twice the area of a triangle; positive if it is clockwise in the target.
double signedArea(const Vertex& a, const Vertex& b, double x, double y) {
  return (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x);
}

class Rasteriser {
 public:
  Rasteriser(const CpuPipeline& pipeline, const ReflectedEntryPoint& vertexShader, Draw& draw)
      : pipeline_(pipeline), draw_(draw) {
    running = this;
    for (const ReflectedVarying& input : vertexShader.inputs)
      if (input.location) attributes_["attribute(" + std::to_string(*input.location) + ")"] = &draw.attribute(input);
    pipeline.forVertices.input = [](const Varying& varying) { return running->vertexInput(varying.attribute); };
    pipeline.forVertices.output = [](const Varying& varying, Numbers numbers) {
      Vertex& vertex = running->corners_[running->vertexId_ % 3];
      vertex.outputs[varying.attribute] = {varying.type, numbers};
      if (varying.attribute == std::string_view("clip_distance")) vertex.clipDistances.push_back(numbers.values[0]);
    };
    for (metal_cpu::Runtime* runtime : {&pipeline.forFragments, &pipeline.forHelpers}) {
      runtime->hasDerivatives = true;
      runtime->input = [](const Varying& varying) { return running->fragmentInput(varying); };
      runtime->output = [](const Varying& varying, Numbers numbers) {
        if (varying.attribute == std::string_view("color(0)")) running->fragment().colour = numbers;
      };
      runtime->discard = [] { running->fragment().discarded = true; };
      runtime->isHelper = [] { return !running->fragment().covered; };
    }
  }

  void run() {
    draw_.pixels.assign(size_t{draw_.width} * draw_.height * sizeof(float[4]), 0);
    for (vertexId_ = 0; vertexId_ < draw_.vertexCount; ++vertexId_) {
      shadeVertex();
      if (vertexId_ % 3 != 2 || area() == 0) continue;
      for (uint32_t y = 0; y < draw_.height; y += 2)
        for (uint32_t x = 0; x < draw_.width; x += 2) shadeQuad(x, y);
    }
    if (!error_.empty()) throw std::runtime_error(error_);
  }

 private:
  /// The runtime's functions take no pointer of ours.
  static inline thread_local Rasteriser* running = nullptr;

  /// An exception cannot leave a lane's coroutine.
  Numbers fail(std::string message) {
    error_ = std::move(message);
    return {};
  }

  Numbers vertexInput(const std::string& attribute) {
    if (attribute == "vertex_id") return {{static_cast<double>(vertexId_)}};
    if (attribute == "instance_id" || attribute.starts_with("base_")) return {};
    const auto found = attributes_.find(attribute);
    if (found == attributes_.end()) return fail("the draw has no " + attribute);
    Numbers numbers = {};
    std::copy_n(&found->second->values[size_t{vertexId_} * 4], 4, numbers.values);
    return numbers;
  }

  void shadeVertex() {
    Vertex& vertex = corners_[vertexId_ % 3] = {};
    runLanes(pipeline_.vertexFunction, std::array{&pipeline_.forVertices});
    const auto [x, y, z, w] = vertex.outputs.at("position").numbers.values;
    if (w <= 0) throw std::runtime_error("the rasteriser does not clip against the plane of the eye");
    vertex.x = (x / w + 1) / 2 * draw_.width;
    vertex.y = (1 - y / w) / 2 * draw_.height;
    vertex.depth = z / w;
    vertex.w = w;
  }

  double area() const { return signedArea(corners_[0], corners_[1], corners_[2].x, corners_[2].y); }

  Weights weightsAt(double x, double y, bool perspective) const {
    Weights weights;
    for (unsigned i = 0; i < 3; ++i)
      weights[i] = signedArea(corners_[(i + 1) % 3], corners_[(i + 2) % 3], x, y) / (perspective ? corners_[i].w : 1);
    const double sum = weights[0] + weights[1] + weights[2];
    for (double& weight : weights) weight /= sum;
    return weights;
  }

  template <typename ValueOf>
  double blend(const Weights& weights, ValueOf valueOf) const {
    // In this form, a value that all three corners share comes out exactly.
    const double first = valueOf(corners_[0]);
    return first + weights[1] * (valueOf(corners_[1]) - first) + weights[2] * (valueOf(corners_[2]) - first);
  }

  bool covers(double x, double y) const {
    // A centre on an edge belongs to the triangle that is to the right of that edge or, if it is level, below it.
    const Weights nudged = weightsAt(x + 1e-6, y + 1e-10, false);
    const double depth = blend(weightsAt(x, y, false), [](const Vertex& corner) { return corner.depth; });
    if (std::ranges::min(nudged) < 0 || depth < 0 || depth > 1 || x > draw_.width || y > draw_.height) return false;
    for (size_t i = 0; i < corners_[0].clipDistances.size(); ++i)
      if (blend(weightsAt(x, y, true), [&](const Vertex& corner) { return corner.clipDistances[i]; }) < 0) return false;
    return true;
  }

  Fragment& fragment() { return quad_[runningLane()]; }

  Numbers fragmentInput(const Varying& varying) {
    const std::string attribute = varying.attribute;
    const double x = fragment().x + varying.offset[0], y = fragment().y + varying.offset[1];
    const Weights weights = weightsAt(x, y, !varying.noPerspective && attribute != "position");
    if (attribute == "position")
      return {{x, y, blend(weights, [](const Vertex& corner) { return corner.depth; }),
               blend(weights, [](const Vertex& corner) { return 1 / corner.w; })}};
    if (attribute == "barycentric_coord") return {{weights[0], weights[1], weights[2]}};
    if (attribute == "front_facing") return {{area() > 0 ? 1.0 : 0.0}};
    if (attribute == "sample_mask") return {{fragment().covered ? 1.0 : 0.0}};
    if (attribute == "primitive_id") return {{std::floor(vertexId_ / 3.0)}};
    if (attribute == "sample_id") return {};

    const auto first = corners_[0].outputs.find(attribute);
    if (first == corners_[0].outputs.end() || first->second.type != varying.type)
      return fail("the vertex function gives no " + attribute + " of type " + varying.type);
    Numbers numbers = first->second.numbers;
    for (unsigned i = 0; i < 4 && !varying.flat; ++i)
      numbers.values[i] =
          blend(weights, [&](const Vertex& corner) { return corner.outputs.at(attribute).numbers.values[i]; });
    return numbers;
  }

  void shadeQuad(uint32_t left, uint32_t top) {
    std::array<metal_cpu::Runtime*, 4> runtimes = {};
    for (unsigned lane = 0; lane < 4; ++lane) {
      const double x = left + (lane & 1) + 0.5, y = top + (lane >> 1) + 0.5;
      quad_[lane] = {.x = x, .y = y, .covered = covers(x, y)};
      runtimes[lane] = quad_[lane].covered ? &pipeline_.forFragments : &pipeline_.forHelpers;
    }
    if (std::ranges::none_of(quad_, &Fragment::covered)) return;
    runLanes(pipeline_.fragmentFunction, runtimes);
    for (const Fragment& done : quad_) {
      if (!done.covered || done.discarded || !done.colour) continue;
      float colour[4];
      std::ranges::copy(done.colour->values, colour);
      const size_t pixel = static_cast<size_t>(done.y) * draw_.width + static_cast<size_t>(done.x);
      std::memcpy(&draw_.pixels[pixel * sizeof colour], colour, sizeof colour);
    }
  }

  const CpuPipeline& pipeline_;
  Draw& draw_;
  std::map<std::string, const VertexAttribute*> attributes_;
  uint32_t vertexId_ = 0;
  std::array<Vertex, 3> corners_;
  std::array<Fragment, 4> quad_;
  std::string error_;
};

}  // namespace

void drawOnCpu(const CpuPipeline& pipeline, const ReflectedEntryPoint& vertexShader, Draw& draw) {
  Rasteriser(pipeline, vertexShader, draw).run();
}

}  // namespace hlsl2x::execution
