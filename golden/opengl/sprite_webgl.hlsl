// args: -T ps_6_0 --glsl-version 300
// targets: essl
#include "opengl/sprite.hlsli"

// WebGL takes neither five levels of structs nor a comma beside a call that has no result.
struct Ramp { float start; };
struct Sun { Ramp ramp; };
struct Sky { Sun sun; };
struct World { Sky sky; float rain; };
cbuffer Scene : register(b1) { World world; };

void advance(inout float2 at) { at *= 0.5; }

float4 main(Sprite sprite) : SV_Target {
  float sum = world.rain;
  for (int i = 0; i < 4; ++i, advance(sprite.uv)) sum += sprite.uv.x * world.sky.sun.ramp.start;
  return sum;
}
