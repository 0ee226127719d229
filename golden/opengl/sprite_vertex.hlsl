// args: -T vs_6_0 --glsl-version 300
// targets: essl
#include "opengl/sprite.hlsli"

Sprite main(float2 corner : POSITION, uint instance : SV_InstanceID) {
  Sprite sprite;
  sprite.position = mul(viewProjection, float4(corner + sin(time), 0, 1));
  sprite.uv = corner;
  sprite.layer = instance;
  return sprite;
}
