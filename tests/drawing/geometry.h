// Left-handed, with y up, and matrices that take column vectors.
#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace hlsl2x::drawing {

struct Vector {
  double x = 0, y = 0, z = 0;

  Vector operator+(Vector b) const { return {x + b.x, y + b.y, z + b.z}; }
  Vector operator-(Vector b) const { return {x - b.x, y - b.y, z - b.z}; }
  Vector operator*(double s) const { return {x * s, y * s, z * s}; }
  Vector operator*(Vector b) const { return {x * b.x, y * b.y, z * b.z}; }
  std::vector<double> scalars() const { return {x, y, z}; }
};

inline double dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline Vector cross(Vector a, Vector b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vector unit(Vector a) { return a * (1 / std::sqrt(dot(a, a))); }

/// A viewer's place and axes.
struct View {
  Vector eye, forward, right, up;

  View(Vector from, Vector to)
      : eye(from), forward(unit(to - from)), right(unit(cross({0, 1, 0}, forward))), up(cross(forward, right)) {}

  /// A matrix's row that gives the distance from the eye along `axis`, scaled and then moved.
  std::array<double, 4> row(Vector axis, double scale, double offset = 0) const {
    return {axis.x * scale, axis.y * scale, axis.z * scale, offset - dot(axis, eye) * scale};
  }
};

}  // namespace hlsl2x::drawing
