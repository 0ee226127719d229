#pragma once

struct Light {
  float3 direction;
  float3 colour;
};

// Lambert's law.
float3 diffuse(Light light, float3 normal) { return light.colour * saturate(dot(normal, -light.direction)); }
