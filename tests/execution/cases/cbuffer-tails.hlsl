// Later members lie in the last register of an array, a matrix and a struct.
// buffer Frame: 1.0 _ _ _  2.0 3.0 4.0 5.0
// buffer Frame: 6.0 7.0 8.0 _  9.0 10.0 11.0 12
// buffer Frame: 13.0 _ _ _  14.0 15.0 _ _  16.0 _ _ _  17.0 18.0 19.0 20.0
// expect result: 1.0..20.0
struct Light { float range; float2 cone[1]; };
cbuffer Frame {
  float weights[2];
  float3 afterArray;
  row_major float2x3 basis;
  int afterMatrix;
  Light lights[2];
  float2 afterStructs;
};
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  float values[20] = {weights, afterArray, basis, afterMatrix, lights[zero], lights[zero + 1], afterStructs};
  for (int i = 0; i < 20; ++i) result[i] = values[i];
}
