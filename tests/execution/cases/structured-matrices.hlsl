// Rows and components of matrices that are kept by columns, of floats and of integers.
// buffer items: 1.0..6.0 1..4 7.0..9.0
// expect items: 1.0 20.0 -3.0 40.0 5.0 60.0  1 2 13 8  7.0 80.0 9.0
// expect result: 3.0 3.0 4.0
struct Item { float2x3 basis; int2x2 counts; float3x1 column; };
RWStructuredBuffer<Item> items;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  items[0].basis[zero + 1] *= 10;
  result[0] = items[0].basis[zero][zero + 1];
  items[0].basis._12 = -3;
  int before;
  InterlockedAdd(items[0].counts[0][zero + 1], 10, before);
  result[1] = before;
  result[2] = items[0].counts[1].y++;
  items[0].counts._22 += 3;
  items[0].column[zero + 1] = 80;
}
