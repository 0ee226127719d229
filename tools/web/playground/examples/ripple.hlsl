// The picture binds a test card to every Texture2D,
// and gives each input the pixel's (u, v, 0, 1).
Texture2D<float4> card : register(t0);
SamplerState smoothly : register(s0);

cbuffer Water : register(b0) {
  float time;
  float2 resolution;
  float2 sources[2] = {float2(0.3, 0.4), float2(1.2, 0.7)};
  float strength = 0.012;
};

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  float2 p = uv * resolution / resolution.y;
  float2 slope = 0;
  for (int i = 0; i < 2; ++i) {
    float2 away = p - sources[i];
    float far = length(away);
    slope += away / far * cos(40 * far - 4 * time) * exp(-2 * far);
  }
  return card.Sample(smoothly, p + slope * strength) + 0.15 * slope.y;
}
