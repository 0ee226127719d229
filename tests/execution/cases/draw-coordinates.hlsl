// Direct3D's conventions: y runs down, pixel centres are at halves, and SV_Position.w is w.
// draw: 2x2 3
// expect pixels: 0.5 0.5 ~2.0 ~1.0  1.5 0.5 ~2.0 ~1.0  0.5 1.5 ~2.0 ~1.0  0.0*4
float4 vertexMain(uint id : SV_VertexID) : SV_Position {
  return float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0.5, 1) * 2;
}

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  float slope = ddy(position.y);
  clip(2.5 - position.x - position.y);
  return float4(position.xy, position.w, slope);
}
