// As in DXC, a method may write to a const argument. A constant keeps its value, and any other local changes.
// typed output r32i: 0 0 0
// expect output: 4 3 6
RWBuffer<int> output;

struct Finder {
  void find(out int address) { address = 4; }
  void advance(inout int address) { ++address; }
};

[numthreads(1, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
  Finder finder;
  const int address, fixed = 3, computed = id + 5;
  finder.find(address);
  finder.advance(fixed);
  finder.advance(computed);
  output[0] = address;
  output[1] = fixed;
  output[2] = computed;
}
