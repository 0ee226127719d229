// buffer inputs: -2.5 -1.0 0.0 4.0 9.25  2.0 2.0 2.0 2.0 3.0
// expect results: 2.5 1.0 0.0 4.0 9.25  -1.0 -1.0 0.0 4.0 4.0  2.0 2.0 2.0 4.0 9.25  -0.5 0.0 0.0 0.0 0.25
// expect results: -2.0 -1.0 0.0 4.0 9.0  2.0 2.0 2.0 2.0 3.0  1.0 1.0 1.0 1.0 2.0  ~0.4 ~0.4 ~0.4 ~0.4 ~0.6
// expect results: ~5.0 ~1.0 25.0 ~1.0 ~0.0  -2.0 2.0 2.0 2.0 3.0  ~-0.4 ~-0.4 ~-0.4 ~-0.4 ~-0.6
typedef vector<float, 5> Five;
StructuredBuffer<Five> inputs : register(t0);
RWStructuredBuffer<Five> results : register(u1);

[numthreads(1, 1, 1)]
void main() {
  const Five x = inputs[0], y = inputs[1];
  results[0] = abs(x);
  results[1] = clamp(x, -1, 4);
  results[2] = select(x > y, x, y);
  Five whole;
  results[3] = abs(modf(x, whole)) * Five(-1, 1, 1, 1, 1);
  results[4] = whole;
  results[5] = asfloat(asuint(y));
  results[6] = countbits((vector<uint, 5>)y);
  results[7] = normalize(y);
  Five sines, cosines;
  sincos(x, sines, cosines);
  results[8] = Five(length(y), distance(y, 2), mul(y, y), cosines[2], sines[2]);
  results[9] = reflect(y, Five(1, 0, 0, 0, 0));
  results[10] = refract(-normalize(y), normalize(y), 0.5);
}
