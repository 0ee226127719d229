// Neighbouring threads write the two halves of one word.
// args: -enable-16bit-types
// needs: half
// refused: es
// buffer data: 1.0h 2.0h 3.0h -0.5h
// expect result: 6.0h -1.5h 9.0h 9.0h
// buffer result: 0.0h 0.0h 9.0h 9.0h
ByteAddressBuffer data;
RWByteAddressBuffer result;

[numthreads(2, 1, 1)] void main(uint index : SV_GroupIndex) {
  const half2 pair = data.Load<half2>(2 + index * 2);
  result.Store<half>(index * 2, pair.x * pair.y);
}
