// Where the nearest instruction of a target is undefined, or gives another answer than Direct3D's.
// buffer given: 1.0 0.0 0.25 -3.0 0x7fc00000 2.5 0.1
// expect result: 0.84375 0.0 9.0 1.0 1.0 0.0 2.0 -2.0 0.1 0.0 -3.5
StructuredBuffer<float> given;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  const float one = given[0], zero = given[1], nan = given[4];
  result[0] = smoothstep(one, zero, given[2]);
  result[1] = clamp(given[2], one, zero);
  result[2] = pow(given[3], 2);
  result[3] = min(nan, one);
  result[4] = max(one, nan);
  result[5] = saturate(nan);
  result[6] = round(given[5]);
  result[7] = round(-given[5]);
  result[8] = lerp(given[6], given[6], 0.3);
  result[9] = sign(zero);
  result[10] = lerp(one, given[5], given[3]);
}
