// buffer order: 0 1
// buffer points: 0*6
// expect points: 1 2 3 0 0 0
// expect result: 1 2 7 8 1
StructuredBuffer<int> order;
RWStructuredBuffer<int3> points;
RWStructuredBuffer<int> result;

// Each of these becomes a store for each component, of which the first changes what the others read.
[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  points[order[points[0].x]] = int3(1, 2, 3);

  int2 diagonals[2] = {1, 2, 3, 4};
  int2x2 single = zero;
  single._11_22 = diagonals[single._11];
  result[0] = single._11;
  result[1] = single._22;

  int2x2 several[8] = (int2x2[8])zero;
  several[several[0]._11]._11_22 = int2(7, 8);
  result[2] = several[0]._11;
  result[3] = several[0]._22;

  float2 angle = 2 + zero, cosine;
  sincos(angle.x, angle, cosine);
  result[4] = cosine.y < 0;
}
