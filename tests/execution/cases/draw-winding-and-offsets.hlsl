// A clockwise triangle faces the front, depth runs from 0 to 1, and an interpolation offset's y runs down.
// refused: webgpu
// draw: 1x1 3
// expect pixels: 1.0 ~0.25 ~-0.5 ~-2.0
struct Varyings {
  float4 position : SV_Position;
  float height : HEIGHT;
};

Varyings vertexMain(uint id : SV_VertexID) {
  Varyings output = {id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0.25, 1, id == 1 ? 3 : -1};
  return output;
}

float4 pixelMain(Varyings input, bool front : SV_IsFrontFace) : SV_Target {
  return float4(front, input.position.z, EvaluateAttributeSnapped(input.height, int2(0, 4)), ddy(input.height));
}
