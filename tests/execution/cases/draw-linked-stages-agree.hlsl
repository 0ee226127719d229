// The stages differ in widths, interpolation and the shape of an array, and have different buffers in one register.
// draw: 2x1 3
// stages: linked
// buffer Corners: 2.0 0.0 0.0 0.0
// buffer Tints: 0.5 0.0 0.0 0.0
// buffer Frame: 100.0 0.0 0.0 0.0
// expect pixels: ~-0.5 ~102.0 ~4.5 ~107.0  ~0.5 ~102.0 ~4.5 ~107.0
cbuffer Corners : register(b0) { float scale; };
cbuffer Tints : register(b0) { float tint; };
cbuffer Frame : register(b1) { float base; };

struct Varyings {
  float4 unread : UNREAD;
  float4 place : PLACE;
  float4 position : SV_Position;
  float2 weights[2] : WEIGHT;
  int material : MATERIAL;
};

Varyings vertexMain(uint id : SV_VertexID) {
  const float4 position = float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0, 1);
  Varyings output = {position, position.x, scale + base, 0, 0, position, 1, 2, 3, 4, 7};
  return output;
}

float4 pixelMain(nointerpolation float2 weight : WEIGHT1, uint material : MATERIAL, centroid float2 place : PLACE,
                 float unwritten : NOWHERE) : SV_Target {
  return float4(place, weight.y + tint, material + base);
}
