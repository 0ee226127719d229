// args: -T ps_6_2 -enable-16bit-types
// The validator knows no normalised halves, and no 16-bit coverage or facing.
Texture2D<unorm half4> image;
SamplerState smooth;

half4 main(float2 uv : UV, uint16_t front : SV_IsFrontFace, out uint16_t coverage : SV_Coverage) : SV_Target {
  coverage = front;
  return image.Sample(smooth, uv);
}
