// buffer seed: 1 2 3 4
// buffer result: 0*14
// expect result: 7 10 15 22 3 11 8 1 0 4 1 -6 32 2
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

[numthreads(1, 1, 1)]
void main() {
  int2x2 m = {seed[0], seed[1], seed[2], seed[3]};
  int4 squared = (int4)mul(m, m);
  for (int i = 0; i < 4; ++i) result[i] = squared[i];
  result[4] = transpose(m)[0][1];

  float1x2 row = float1x2(m[0]);
  float2x1 column = float2x1(m[1]);
  result[5] = mul(row, column);
  result[6] = mul(column, row)._m11;
  result[7] = any(m > 3);
  result[8] = all(m > 1);

  m._m00_m11 = m._m11_m00;
  result[9] = m[0][0];
  result[10] = m[1][1];

  float2x2 scaled = -2 * (float2x2)m;
  result[11] = scaled._21;
  scaled *= scaled;
  scaled /= 2;
  result[12] = scaled[0].x;
  result[13] = (m++ % 3)._m01;
}
