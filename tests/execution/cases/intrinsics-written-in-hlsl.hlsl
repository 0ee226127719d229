// buffer words: 0x01FF8002 0x04030201
// buffer reals: 12.0 -7.5
// args: -T cs_6_6
// buffer result: 0*12
// expect result: -128 255 0x00FF7F01 1027 -253 0.75 4.0 -1.5 -0.5 -7.0 1 0x04030202
StructuredBuffer<uint> words;
StructuredBuffer<float> reals;
RWStructuredBuffer<uint> result;

[numthreads(1, 1, 1)]
void main() {
  result[0] = unpack_s8s32(words[0]).y;
  result[1] = unpack_u8u32(words[0]).z;
  result[2] = pack_clamp_s8(int4(words[1] & 1, 300, -1, 0));
  result[3] = dot4add_u8packed(words[0], words[1], 0);
  result[4] = dot4add_i8packed(words[0], words[1], 0);
  float exponent, whole;
  result[5] = asuint(frexp(reals[0], exponent));
  result[6] = asuint(exponent);
  result[7] = asuint(fmod(reals[1], 2));
  result[8] = asuint(modf(reals[1], whole));
  result[9] = asuint(whole);
  uint2 sum = AddUint64(uint2(0xFFFFFFFF, words[1]), uint2(words[0] & 3, 0));
  result[10] = sum.x;
  result[11] = sum.y;
}
