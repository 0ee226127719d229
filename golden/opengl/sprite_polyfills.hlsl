// args: -T ps_6_0 --glsl-version 300
// targets: essl
#include "opengl/sprite.hlsli"

Texture2D masks[2];
SamplerState sharply;

float4 main(Sprite sprite) : SV_Target {
  clip(masks[sprite.layer].Sample(sharply, sprite.uv).a - 0.5);
  return masks[0].Gather(sharply, sprite.uv) * fwidth(sprite.uv.x) * countbits(sprite.layer);
}
