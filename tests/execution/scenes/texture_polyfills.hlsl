// Gathers, 1D textures and run-time indices into an array of textures, which older versions lack.
//
// draw: 16x8 3
// texture grid r32f 2d 4x4: 1.0..16.0
// texture depths depth 2d 2x2: 0.1 0.4 0.6 0.9
// texture ramp r32f 1d 4: 0.0 10.0 30.0 70.0
// texture tiles[0] r32f 2d 1x1: 3.0
// texture tiles[1] r32f 2d 1x1: 5.0
// texture tiles[2] r32f 2d 1x1: 8.0
// buffer Choice: 1 0 0 0
// sampler wrapped: repeat
// sampler test: less
// expect pixels: _

cbuffer Choice { uint chosenTile; };
Texture2D<float> grid;
Texture2D<float> depths;
Texture1D<float> ramp;
Texture2D<float> tiles[3];
SamplerState wrapped;
SamplerComparisonState test;

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  int x = int(position.x);
  float2 uv = float2(position.x / 16, 0.3 + x * 0.21);
  uint width, levels;
  ramp.GetDimensions(0, width, levels);
  switch (uint(position.y)) {
    case 0: return grid.Gather(wrapped, uv);
    case 1: return grid.Gather(wrapped, uv, int2(1, -1));
    case 2: return grid.GatherRed(wrapped, uv, int2(0, 0), int2(1, 0), int2(0, 1), int2(-1, 1));
    case 3: return depths.GatherCmp(test, frac(uv), 0.5);
    case 4: return float4(ramp.SampleLevel(wrapped, uv.x, 0), ramp.Load(int2(x % 3, 0), 1), width, 0);
    default: return tiles[chosenTile].SampleLevel(wrapped, uv, 0) * x;
  }
}
