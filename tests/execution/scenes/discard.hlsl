// A pixel that has been discarded still gives its neighbours their derivatives.
//
// draw: 16x4 3
// expect pixels: _

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

void cutOut(float2 position) { clip(uint(position.x + position.y) % 3 - 0.5); }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  cutOut(position.xy);
  float square = position.x * position.x + 3 * position.y;
  return float4(ddx(square), ddy(square), square, 1);
}
