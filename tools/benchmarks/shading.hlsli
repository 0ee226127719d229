#pragma once

static const float kPi = 3.14159265;

template <typename T>
T squared(T x) { return x * x; }

float largest(float3 v) { return max(v.x, max(v.y, v.z)); }
float smallest(float3 v) { return min(v.x, min(v.y, v.z)); }

float3 unpackNormal(float2 stored) {
  const float2 xy = stored * 2 - 1;
  return float3(xy, sqrt(saturate(1 - dot(xy, xy))));
}

uint scramble(uint x) {
  x = (x ^ (x >> 15)) * 0x2C1B3C6Du;
  x = (x ^ (x >> 12)) * 0x297A2D39u;
  return x ^ (x >> 15);
}

float noise(uint2 pixel, uint seed) { return (scramble(pixel.x + scramble(pixel.y + scramble(seed))) >> 8) / 16777216.0; }

float2 spiral(int index, int count, float turn) {
  float2 direction;
  sincos(index * 2.39996 + turn * 2 * kPi, direction.y, direction.x);
  return direction * sqrt((index + 0.5) / count);
}

namespace brdf {

float distribution(float cosine, float alpha) {
  return squared(alpha) / (kPi * squared(squared(cosine) * (squared(alpha) - 1) + 1));
}

float visibility(float toLight, float toEye, float alpha) {
  const float2 cosines = float2(toLight, toEye);
  const float2 roots = sqrt(lerp(squared(cosines), 1, squared(alpha)));
  return 0.5 / max(dot(cosines.yx, roots), 1e-5);
}

float3 fresnel(float3 headOn, float cosine) { return lerp(headOn, 1, pow(1 - cosine, 5)); }

float cloth(float cosine, float alpha) {
  const float power = rcp(alpha);
  return (2 + power) * pow(max(1 - squared(cosine), 1e-4), power / 2) / (2 * kPi);
}

}  // namespace brdf

struct Radiance {
  float3 diffuse;
  float3 specular;

  Radiance operator+(Radiance other) {
    Radiance sum = {diffuse + other.diffuse, specular + other.specular};
    return sum;
  }
  Radiance operator*(float3 scale) {
    Radiance product = {diffuse * scale, specular * scale};
    return product;
  }
};
