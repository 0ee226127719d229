// args: -enable-16bit-types
// needs: half int16 int64
// refused: es webgpu
// buffer data: 1.5h -2s 3s 4s 0x500000006l 0*4
// expect data: 1.5h -2s 3s 4s 0x500000006l 4s 3s -4s 3.0h 0x600000005l
RWByteAddressBuffer data;

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  data.Store<half>(zero + 22, data.Load<half>(zero) * 2);
  data.Store<int16_t>(20, data.Load<int16_t>(zero + 2) * int16_t(2));
  data.Store<uint16_t2>(16, data.Load<uint16_t2>(4).yx);
  uint64_t wide = data.Load<uint64_t>(zero + 8);
  data.Store<uint64_t>(24, wide << 32 | wide >> 32);
}
