// buffer source: 1..21
// expect result: 1.0..21.0
// expect words: 1..21
template <typename T> struct Wrap { T inner; int last; };
template <typename T> struct Wrap4 { Wrap<Wrap<Wrap<T> > > inner; int last; };
typedef Wrap4<Wrap4<Wrap4<Wrap4<Wrap4<int> > > > > Deep;
ByteAddressBuffer source;
RWByteAddressBuffer words;
RWStructuredBuffer<float> result;

[numthreads(1, 1, 1)]
void main() {
  Deep deep = source.Load<Deep>(0);
  float values[21] = (float[21])deep;
  for (int i = 0; i < 21; ++i) result[i] = values[i];
  words.Store(0, deep);
}
