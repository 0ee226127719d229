// Each narrow value here is exact in 16 bits, and each wide one is not.
// args: -Wno-conversion
// buffer Material: 2.0 300.0 0.5 1.5
// buffer records: 3.0 200 0.25 100
// expect records: 6.0 201 0.25 100
// expect results: 90000.0 3000000.0 100000.5 1.5  40000.0 256.0 4.0 2.0  ~1.0 65536.0 90000.0 2.5
cbuffer Material {
  min16float scale, large;
  min16float2 pair;
};
struct Record {
  min16float weight;
  min16int count;
};
struct Surface {
  min16float2 tint;
  float depth;
};
RWStructuredBuffer<Record> records;
RWStructuredBuffer<float4> results;

min16float twice(min16float x) { return x * scale; }
float twice(float x) { return x + x; }
void halve(inout min16float x) { x *= 0.5; }
void setWide(out float x) { x = 256; }

[numthreads(1, 1, 1)]
void main() {
  min16float big = large;
  Surface surface = {pair, 100000};
  results[0] = float4(float(big) * float(big), big * 1e4f, surface.depth + surface.tint.x, max(surface.tint.y, pair.x));

  min16int count = records[0].count;
  min16float narrow;
  setWide(narrow);
  float wide = 8;
  halve(wide);
  min16float2x2 turn = {0, 1, 1, 0};
  results[1] = float4(int(count) * int(count), narrow, wide, mul(turn, pair + 0.5).x);

  // An update with a wide value is computed wide.
  min16float small = 1.0 / 16384;
  small *= 1e5f * scale / 2;
  min16float parts[2] = {pair};
  const uint bits = f32tof16(big);
  results[2] = float4(small / 6.1035, countbits(bits & 0x1000) << 16, f16tof32(bits) * f16tof32(bits),
                      lerp(parts[0], parts[1], scale));

  records[0].weight = twice(records[0].weight);
  records[0].count = count + 1;
}
