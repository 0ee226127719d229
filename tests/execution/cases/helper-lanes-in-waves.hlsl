// The triangle covers three pixels of one quad, and the first of those discards. Two lanes are left to count.
// needs: draw wave
// dxil-spirv chooses for itself how to leave helpers out.
// skipped: dxil
// draw: 2x2 3
// buffer results: 0*12
// expect results: 1  2 2 5 6 2 3  1 1 0  5 1
RWStructuredBuffer<uint> results : register(u1);

float4 vertexMain(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 1.5 : -1, id == 2 ? -1.5 : 1, 0, 1); }

float4 pixelMain(float4 position : SV_Position) : SV_Target {
  const uint number = uint(position.x) + 2 * uint(position.y) + 1;
  if (number == 1) discard;
  const uint count = WaveActiveCountBits(true), ballot = dot(countbits(WaveActiveBallot(number != 0)), 1);
  const uint sum = WaveActiveSum(number), product = WaveActiveProduct(number);
  const uint least = WaveActiveMin(number), most = WaveActiveMax(number);
  const bool isCovered = number == 2 || number == 3;
  const bool all = WaveActiveAllTrue(isCovered), same = WaveActiveAllEqual(isCovered), any = WaveActiveAnyTrue(!isCovered);
  if (WaveIsFirstLane()) {
    InterlockedAdd(results[0], 1);
    const uint values[] = {count, ballot, sum, product, least, most, all, same, any};
    for (int i = 0; i < 9; ++i) results[i + 1] = values[i];
  }
  InterlockedAdd(results[11], WavePrefixCountBits(true));

  // Helpers must leave this loop too.
  for (;;) {
    const uint first = WaveReadLaneFirst(number);
    if (first != number) continue;
    InterlockedAdd(results[10], first);
    break;
  }
  return ddx(position.x);
}
