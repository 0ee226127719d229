// buffer inputs: 1.0..8.0
// expect results: 1.0 2.0 3.0 4.0 5.0  1.0 2.0 3.0 4.0 5.0  9.0 1.0 2.0 2.0 1.0
// expect results: 2.0 3.0 4.0 5.0 6.0  0.0*5  2.5*5  0.0 1.0 1.0 2.0 2.0  3.0 4.0 5.0 6.0 7.0
// expect results: 1.0 5.0 1.0 5.0 7.0  10.0 20.0 30.0 40.0 50.0  1.0 2.0 3.0 4.0 5.0
#include <vector_utils>

StructuredBuffer<vector<float, 8> > inputs : register(t0);
RWStructuredBuffer<vector<float, 5> > results : register(u1);

struct Layer {
  int2 size;
  vector<float, 5> weights;
};
static const vector<float, 5> kTens = {10, 20, 30, 40, 50};
static vector<float, 5> untouched;

template <typename T, typename U, int size>
void halve(vector<T, size> whole, out vector<U, size> half_) { half_ = whole / 2; }

[numthreads(1, 1, 1)]
void main() {
  const vector<float, 8> eight = inputs[0];
  float list[5] = (float[5])eight;
  results[0] = (vector<float, 5>)eight;
  results[1] = (vector<float, 5>)list;
  results[2] = vector<float, 5>(9, (float2)eight, ((float2)eight).yx);
  const Layer layer = {0, 1, hlsl::slice<1, 5>(eight)};
  results[3] = layer.weights;
  results[4] = untouched;
  results[5] = 2.5;
  vector<int, 5> truncated;
  halve(hlsl::slice<5>(eight), truncated);
  results[6] = truncated;
  results[7] = hlsl::slice<2, 5>(eight);
  const vector<float, 11> joined = {list, results[0], 7};
  results[8] = vector<float, 5>(joined[0], joined[4], joined[5], joined[9], joined[10]);
  for (int i = 0; i < 5; ++i) results[9][i] = kTens[i];
  results[10] = (vector<int, 5>)eight;
}
