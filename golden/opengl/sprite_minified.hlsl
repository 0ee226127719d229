// args: -T ps_6_0 --glsl-version 300 --minify
// targets: essl
#include "opengl/sprite.hlsli"

/// From 0 to 1 and back, once a second.
float pulse(float seconds) {
  float phase = frac(seconds) - -0.5;
  return abs(phase * 2 - 2);
}

float4 main(Sprite sprite) : SV_Target { return float4(tint * pulse(time + sprite.uv.x), 1); }
