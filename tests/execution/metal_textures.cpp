#include "tests/execution/metal_textures.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/one_of.h"

namespace hlsl2x::execution {
namespace {

using metal_cpu::Access;
using metal_cpu::Texel;
using Colour = std::array<float, 4>;
using Point = std::array<int, 3>;

bool holdsFloats(Format format) {
  return isOneOf(format, Format::RFloat, Format::RgFloat, Format::RgbaFloat, Format::Depth);
}

unsigned axesOf(const Resource& texture) {
  if (texture.kind == Resource::Kind::TypedBuffer || texture.shape == Shape::Texture1D) return 1;
  return texture.shape == Shape::Texture3D ? 3 : 2;
}

/// The third is the depth or the layers.
Point sizeAt(const Resource& texture, unsigned level) {
  if (texture.kind == Resource::Kind::TypedBuffer)
    return {static_cast<int>(texture.bytes.size() / 4 / componentCount(texture.format)), 1, 1};
  Point size;
  for (unsigned axis = 0; axis < 3; ++axis)
    size[axis] = static_cast<int>(std::max(1U, texture.size[axis] >> (axis < axesOf(texture) ? level : 0)));
  return size;
}

/// Null if the texture has no such texel.
uint8_t* addressOf(Resource& texture, Point at, unsigned level) {
  if (level >= texture.levels) return nullptr;
  size_t index = 0;
  for (unsigned before = 0; before < level; ++before) {
    const Point size = sizeAt(texture, before);
    index += size_t{1} * size[0] * size[1] * size[2];
  }
  const Point size = sizeAt(texture, level);
  for (unsigned axis = 0; axis < 3; ++axis)
    if (at[axis] < 0 || at[axis] >= size[axis]) return nullptr;
  index += (size_t{1} * at[2] * size[1] + at[1]) * size[0] + at[0];
  return &texture.bytes[index * 4 * componentCount(texture.format)];
}

Texel load(Resource& texture, Point at, unsigned level) {
  const uint8_t* address = addressOf(texture, at, level);
  if (address == nullptr) return {};
  Texel texel = {{0, 0, 0, holdsFloats(texture.format) ? std::bit_cast<unsigned>(1.0F) : 1}};
  std::memcpy(texel.bits, address, size_t{4} * componentCount(texture.format));
  return texel;
}

Point texelOf(const Access& access) {
  return {static_cast<int>(access.texel[0]), static_cast<int>(access.texel[1]),
          static_cast<int>(access.texel[2] + access.layer)};
}

/// Turns a direction into a layer and a place in it, and its gradients into those of the place.
/// Filtering stays on that face.
void selectCubeFace(Access& access) {
  const auto [x, y, z] = access.position;
  const float major = std::max({std::abs(x), std::abs(y), std::abs(z)});
  const unsigned face = major == std::abs(z)   ? (z < 0 ? 5 : 4)
                        : major == std::abs(y) ? (y < 0 ? 3 : 2)
                                               : (x < 0 ? 1 : 0);
  const auto onFace = [&](const float (&v)[3]) {
    const std::array<float, 6> across = {-v[2], v[2], v[0], v[0], v[0], -v[0]};
    const std::array<float, 6> down = {-v[1], -v[1], v[2], -v[2], -v[1], -v[1]};
    return std::array{across[face] / major, down[face] / major, v[face / 2] / (face % 2 == 0 ? major : -major)};
  };
  const std::array<float, 3> place = onFace(access.position);
  for (auto& gradient : access.gradients) {
    const std::array<float, 3> change = onFace(gradient);
    for (unsigned axis = 0; axis < 3; ++axis) gradient[axis] = (change[axis] - place[axis] * change[2]) / 2;
  }
  for (unsigned axis = 0; axis < 2; ++axis) access.position[axis] = (place[axis] + 1) / 2;
  access.layer = access.layer * 6 + face;
}

class Sampling {
 public:
  explicit Sampling(const Access& access)
      : access_(access),
        texture_(*access.texture->resource),
        sampler_(*access.sampler->resource),
        axes_(axesOf(texture_)) {
    if (texture_.shape == Shape::Cube) selectCubeFace(access_);
  }

  Texel sample() {
    const float level =
        std::clamp(std::max(wantedLevel(), access_.minLevel), 0.0F, static_cast<float>(texture_.levels - 1));
    if (!sampler_.linear) {
      const auto nearest = static_cast<unsigned>(std::ceil(level - 0.5F));
      return fetch(footprint(nearest, 0).corner, nearest);
    }
    const auto fine = static_cast<unsigned>(level);
    const float fraction = level - static_cast<float>(fine);
    Colour sum = {};
    addFiltered(sum, fine, 1 - fraction);
    if (fraction > 0) addFiltered(sum, fine + 1, fraction);
    return std::bit_cast<Texel>(sum);
  }

  Texel gather() {
    const auto [x, y, layer] = footprint(0, 0.5F).corner;
    const auto pick = [&, z = layer](int column, int row) {
      return fetch({column, row, z}, 0).bits[access_.component];
    };
    return {{pick(x, y + 1), pick(x + 1, y + 1), pick(x + 1, y), pick(x, y)}};
  }

  float wantedLevel() const {
    if (!access_.hasGradients) return access_.level;
    const Point size = sizeAt(texture_, 0);
    float longest = 0;
    for (const auto& gradient : access_.gradients) {
      const auto scaled = [&](unsigned axis) { return gradient[axis] * static_cast<float>(size[axis]); };
      longest = std::max(longest, std::hypot(scaled(0), scaled(1), scaled(2)));
    }
    return std::log2(longest) + access_.level;
  }

 private:
  struct Footprint {
    Point corner;
    std::array<float, 3> fractions;
  };

  Footprint footprint(unsigned level, float centre) const {
    const Point size = sizeAt(texture_, level);
    Footprint result = {{0, 0, static_cast<int>(std::min<unsigned>(access_.layer, size[2] - 1))}, {}};
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const float position = access_.position[axis] * static_cast<float>(size[axis]) - centre;
      // An offset has four bits.
      result.corner[axis] = static_cast<int>(std::floor(position)) + ((access_.offset[axis] + 8) & 15) - 8;
      result.fractions[axis] = position - std::floor(position);
    }
    return result;
  }

  Texel fetch(Point at, unsigned level) {
    const Point size = sizeAt(texture_, level);
    for (unsigned axis = 0; axis < axes_; ++axis) {
      const bool repeats = sampler_.repeat && texture_.shape != Shape::Cube;
      at[axis] = repeats ? (at[axis] % size[axis] + size[axis]) % size[axis] : std::clamp(at[axis], 0, size[axis] - 1);
    }
    Texel texel = load(texture_, at, level);
    if (access_.compares)
      texel.bits[0] = std::bit_cast<unsigned>(access_.reference < std::bit_cast<float>(texel.bits[0]) ? 1.0F : 0.0F);
    return texel;
  }

  void addFiltered(Colour& sum, unsigned level, float share) {
    const Footprint place = footprint(level, 0.5F);
    for (unsigned corner = 0; corner < 1U << axes_; ++corner) {
      Point at = place.corner;
      float weight = share;
      for (unsigned axis = 0; axis < axes_; ++axis) {
        const bool isFar = (corner >> axis & 1) != 0;
        at[axis] += isFar ? 1 : 0;
        weight *= isFar ? place.fractions[axis] : 1 - place.fractions[axis];
      }
      const auto colour = std::bit_cast<Colour>(fetch(at, level));
      for (unsigned channel = 0; channel < 4; ++channel) sum[channel] += weight * colour[channel];
    }
  }

  Access access_;
  Resource& texture_;
  const Resource& sampler_;
  unsigned axes_;
};

}  // namespace

void addTextureFunctions(metal_cpu::Runtime& runtime) {
  runtime.sample = [](const Access& access) { return Sampling(access).sample(); };
  runtime.gather = [](const Access& access) { return Sampling(access).gather(); };
  runtime.level = [](const Access& access) { return Sampling(access).wantedLevel(); };
  runtime.read = [](const Access& access) {
    return load(*access.texture->resource, texelOf(access), static_cast<unsigned>(access.level));
  };
  runtime.write = [](const Access& access, Texel texel) {
    Resource& texture = *access.texture->resource;
    if (uint8_t* address = addressOf(texture, texelOf(access), 0))
      std::memcpy(address, texel.bits, size_t{4} * componentCount(texture.format));
  };
  runtime.extent = [](const metal_cpu::Texture* handle, unsigned which, unsigned level) -> unsigned {
    const Resource& texture = *handle->resource;
    if (which == 3) return texture.size[2] / (texture.shape == Shape::Cube ? 6 : 1);
    return which == 4 ? texture.levels : sizeAt(texture, level)[which];
  };
}

}  // namespace hlsl2x::execution
