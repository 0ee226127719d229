Texture2D<float4> source : register(t0);
RWTexture2D<float4> result : register(u1);
cbuffer Blur : register(b2) { int radius; int2 direction; };

[numthreads(8, 8, 1)]
void main(int2 pixel : SV_DispatchThreadID) {
  float4 sum = 0;
  for (int i = -radius; i <= radius; ++i) sum += source[pixel + i * direction];
  result[pixel] = sum / (2 * radius + 1);
}
