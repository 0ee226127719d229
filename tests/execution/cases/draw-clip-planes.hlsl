// The first plane keeps the right half, the second the top half, and the distance all but the last column.
// needs: clip-distances
// draw: 4x2 3
// buffer Planes: 1.0 0.0 0.0 0.0  0.0*4  0.0 1.0 0.0 0.0
// expect pixels: 0.0*8 1.0*4 0.0*4  0.0*16
cbuffer Planes { float4 side; float4 others[2]; };

[clipplanes(side, others[1])]
float4 vertexMain(uint id : SV_VertexID, out float distance : SV_ClipDistance) : SV_Position {
  float4 position = float4(id == 2 ? 3 : -1, id == 1 ? 3 : -1, 0.5, 1);
  distance = 0.5 - position.x;
  return position;
}

float4 pixelMain() : SV_Target { return 1; }
