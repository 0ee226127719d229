// A discarded pixel still serves its neighbour's derivative, but its writes have no effect.
// needs: draw
// draw: 2x2 3
// buffer marks: 0*5
// expect marks: 0 8 0 8 2
RWStructuredBuffer<uint> marks : register(u1);

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  if (position.x < 1) discard;
  marks[uint(position.y) * 2 + uint(position.x)] = uint(ddx(position.x * position.x * 4));
  InterlockedAdd(marks[4], 1);
  return 1;
}
