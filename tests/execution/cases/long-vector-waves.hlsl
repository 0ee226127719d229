// needs: wave
// expect results: 6 10 14 18 22  2 3 4 5 6  0 0 0 0 0
RWStructuredBuffer<vector<uint, 5> > results : register(u0);

[numthreads(4, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  const vector<uint, 5> own = vector<uint, 5>(0, 1, 2, 3, 4) + thread;
  const vector<uint, 5> sum = WaveActiveSum(own), third = WaveReadLaneAt(own, 2), same = WaveActiveAllEqual(own);
  if (thread != 0) return;
  results[0] = sum;
  results[1] = third;
  results[2] = same;
}
