// refused: es webgpu
// buffer Frame: 0.5 _ 1234.5d 1.5d -0.1d
// buffer values: 0x3FF0000010000000l 0x3FF0000030000000l 0x3FF0000010000001l 0x3FFFFFFFFFFFFFFFl 0.0d -1.0e300d
// buffer words: 0 0x40080000
// expect floats: 1234.5 1.5 -0.1 3.0 0.25  0x3F800000 0x3F800002 0x3F800001 2.0 0.0 0xFF800000
// expect copies: 1234.5d 0.25d
cbuffer Frame {
  float delta;
  double time;
  double2 origin;
};
StructuredBuffer<double> values;
ByteAddressBuffer words;
RWStructuredBuffer<float> floats;
RWStructuredBuffer<double> copies;

static const double kQuarter = 0.25l;
double pick(bool first) { return first ? time : kQuarter; }

[numthreads(1, 1, 1)]
void main() {
  floats[0] = (float)time;
  const float2 near = (float2)origin;
  floats[1] = near.x;
  floats[2] = near.y;
  floats[3] = (float)words.Load<double>(0);
  floats[4] = (float)pick(delta > 1);
  // Two ties, which go to the even neighbour; just past a tie; a carry into the exponent; zero; too large.
  for (int i = 0; i < 6; ++i) floats[5 + i] = (float)values[i];
  copies[0] = pick(delta < 1);
  copies[1] = pick(delta > 1);
}
