// Operations that GLSL 3.30 and ESSL 3.00 lack, on a different number in each pixel.
//
// draw: 32x8 3
// buffer Table: 1.0..16.0
// expect pixels: _

cbuffer Table { float uniforms[2][2]; };
static const int kTable[2][3] = {1, 2, 3, 4, 5, 6};

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 bytesOf(uint n) { return (n >> uint4(0, 8, 16, 24)) & 255; }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  uint x = uint(position.x);
  uint n = x == 0 ? 0 : (x * 2654435761u) >> (x * 7 % 32) << (x % 3);
  switch (uint(position.y)) {
    case 0: return float4(countbits(n), int(firstbitlow(n)), int(firstbithigh(n)), int(firstbithigh(~int(n))));
    case 1: return bytesOf(reversebits(n));
    case 2: return bytesOf(asuint(f16tof32(n & 0xFBFF)));
    case 3: return bytesOf(f32tof16(f16tof32(n & 0xFBFF)));
    case 4: return float4(f32tof16(float2(x * 4096.0, -1.0 / (1u << x))), countbits(uint2(n, ~n)));
    case 5: return select(uint4(x, x, x, x) % uint4(2, 3, 4, 5) == 0, int4(x, 1, 2, 3), -7);
    case 6: return int4(x - 16, 16 - x, x - 16, 16 - x) % int4(3, 3, -5, -5);
    default: {
      int grid[2][3] = (int[2][3])0;
      grid[x % 2] = kTable[x / 2 % 2];
      return float4(grid[0][x % 3], grid[1][x % 3], uniforms[x % 2][x / 2 % 2], x);
    }
  }
}
