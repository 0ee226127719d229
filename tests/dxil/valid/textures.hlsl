// args: -T ps_6_8 -enable-16bit-types
Texture2D<half4> colours[] : register(t0, space1);
TextureCubeArray<float> shadows;
Texture2DArray<uint> ids;
Texture2DMS<float2, 4> samples;
RWTexture2DMS<float4> writableSamples;
RWTexture2D<uint64_t> depths;
RasterizerOrderedTexture2D<unorm float4> blended;
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
SamplerState plain;
SamplerComparisonState comparing;

float4 main(float4 position : SV_Position, float2 uv : UV, nointerpolation uint i : INDEX, nointerpolation float flat : FLAT,
            float3 weights : SV_Barycentrics, uint sampleIndex : SV_SampleIndex) : SV_Target {
  const int2 pixel = position.xy;
  uint status;
  float4 sum = colours[NonUniformResourceIndex(i)].Sample(plain, uv, pixel, 2, status);
  sum += CheckAccessFullyMapped(status);
  sum += shadows.SampleCmpLevel(comparing, position, 0.5, 1) + shadows.SampleCmpBias(comparing, position, 0.5, 1);
  sum += ids.GatherRed(plain, position.xyz, int2(0, 1), int2(1, 0), pixel, int2(-1, -1));
  sum.xy += samples.Load(pixel, sampleIndex) + samples.GetSamplePosition(1) + EvaluateAttributeAtSample(uv, i);
  sum.z += GetAttributeAtVertex(flat, 2) * weights.z + shadows.CalculateLevelOfDetail(comparing, weights);
  writableSamples.sample[1][pixel] = sum;
  InterlockedMax(depths[pixel], uint64_t(i) << 32);
  blended[pixel] += sum;
  feedback.WriteSamplerFeedback(colours[0], plain, uv);
  return IsHelperLane() ? 0 : sum;
}
