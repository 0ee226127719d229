// Where GLSL and C++ differ from Direct3D.
// buffer input: -7 3 33 -7.5 2.0 2.5
// expect result: -1 -2 6 -1.5 2.0 -1 0.5 2 0x3c00
ByteAddressBuffer input;
RWByteAddressBuffer result;

[numthreads(1, 1, 1)]
void main() {
  int3 i = input.Load<int3>(0);
  float3 f = input.Load<float3>(12);
  result.Store<int3>(0, int3(i.x % i.y, i.x / i.y, i.y << i.z));
  result.Store<float2>(12, float2(f.x % f.y, round(f.z)));
  result.Store(20, sign(f.x));
  result.Store<float>(24, frac(f.x));
  result.Store2(28, uint2(firstbithigh(i.x), f32tof16(f.y / 2)));
}
