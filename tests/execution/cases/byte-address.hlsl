// buffer input: 1 2.0 3.0 4.0 5 1.0..4.0 10..19
// expect output: 4.0 3.0 2.0 0 1.0 3.0 2.0 4.0 10..18 20 76
struct Header { uint id; float3 position; bool visible; float2x2 turn; int list[10]; };
ByteAddressBuffer input;
RWByteAddressBuffer output;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Header header = input.Load<Header>(zero);
  output.Store3(zero, input.Load3(4).zyx);
  output.Store<bool>(12, !header.visible);
  output.Store<float4>(16, (float4)header.turn);
  output.Store<int[10]>(zero + 32, header.list);
  output.InterlockedAdd(68, header.id);
  uint size;
  input.GetDimensions(size);
  output.Store(72, size);
}
