// args: -T ps_6_0 --target spirv --vulkan-version 1.0
float main(float a : A) : SV_Target {
  return WaveActiveSum(a);  // error[spirv-version]: wave operations need Vulkan 1.1 or later
}

//--- -T ps_6_1 --target spirv --spirv-extension SPV_KHR_multiview
float main(float3 weights : SV_Barycentrics) : SV_Target {  // error[spirv-extension]: SPV_KHR_fragment_shader_barycentric
  return weights.x;
}

//--- -T ps_6_7 --target spirv
Texture2D map;
SamplerState smooth;
float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
  return map.Sample(smooth, uv, offset);  // error[spirv-variable-offset]: constant texel offset
}

//--- -T ps_6_0 --target spirv
Texture2D map;
SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target {
  int2 offset = 0;
  if (uv.x > 0.5) offset.x = 1;
  return map.Sample(smooth, uv, offset);  // error[spirv-variable-offset]: constant texel offset
}

//--- -T ps_6_0 --target spirv
Texture2D map;
SamplerState smooth;
static int calls;
int counted() {
  ++calls;
  return 1;
}
float4 main(float2 uv : UV) : SV_Target {
  return map.Sample(smooth, uv, counted());  // error[spirv-variable-offset]: constant texel offset
}

//--- -T ps_6_0 --target spirv
Texture2D map;
SamplerState smooth;
float4 main(float2 uv : UV) : SV_Target {
  float4 sum = 0;
  for (int y = 0; y < 100; ++y)  // error[unroll-limit]: 4096 iterations
    for (int x = 0; x < 100; ++x) sum += map.Sample(smooth, uv, int2(x & 3, 0)) * map.Sample(smooth, uv, int2(0, y & 3));
  return sum;
}

//--- -T ps_6_0 --target spirv
Texture2D shadows;
SamplerComparisonState compare;
float4 main(float3 at : AT) : SV_Target {
  return shadows.GatherCmpGreen(compare, at.xy, at.z);  // error[spirv-no-equivalent]: any component but red
}

//--- -T ps_6_0 --target spirv
float main() : SV_Target {
  return GetRenderTargetSampleCount();  // error[spirv-no-equivalent]: GetRenderTargetSampleCount
}

//--- -T ps_6_0 --target essl --glsl-version 100 --via spirv-cross
int flags;
float main() : SV_Target {
  return flags & 4;  // error[legacy-glsl]: GLSL ES 1.00 has no operations on bits
}

//--- -T ps_6_0 --target spirv
[[vk::early_and_late_tests]] [[vk::stencil_ref_unchanged_back]]
[[vk::stencil_ref_less_equal_back]]  // error[spirv-conflicting-tests]: back faces
uint main() : SV_StencilRef { return 1; }

//--- -T ms_6_5 --target spirv
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("triangle")]
void main(out vertices Vertex corners[3], out indices uint3 triangles[1]) {
  SetMeshOutputCounts(3, 2);  // error[mesh-output-count]: room for 1
  corners[0].position = 0;
  triangles[0] = 0;
}

//--- -T ps_6_0 --target spirv
[[vk::ext_instruction(128)]] float addIntegers(float a, float b);
float main(float a : A) : SV_Target { return addIntegers(a, a); }  // error[spirv-inline]: IAdd // note: -Vd

//--- -T ps_6_0 --target spirv
[[vk::ext_instruction(70000)]] float unheardOf(float a);
float main(float a : A) : SV_Target { return unheardOf(a); }  // error[spirv-inline]: no instruction numbered 70000

//--- -T cs_6_0 --target spirv
[[vk::image_format("r8ui")]] RWTexture2D<uint> counts;  // error[spirv-image-format]: need the format 'r32ui', not 'r8ui'
[numthreads(1, 1, 1)] void main() { InterlockedAdd(counts[uint2(0, 0)], 1); }

//--- -T cs_6_0 --target spirv
template <int N> struct Shell { Shell<N - 1> inner; };  // error[spirv-limit]: 255 levels of structs
template <> struct Shell<0> { float core; };
RWStructuredBuffer<Shell<254> > shells;
[numthreads(1, 1, 1)] void main() { shells[0] = shells[1]; }

//--- -T cs_6_0 --target spirv
[[vk::image_format("r32i")]] RWTexture2D<uint> counts;  // error[spirv-image-format]: 'r32i' holds another kind of number
[numthreads(1, 1, 1)] void main() { counts[uint2(0, 0)] = 1; }

//--- -T lib_6_3 --target spirv
struct Payload { uint hits; };
[shader("anyhit")] void main(inout Payload payload, BuiltInTriangleIntersectionAttributes hit) {
  for (; payload.hits < 4; IgnoreHit()) ++payload.hits;  // error[spirv-no-equivalent]: in the step of a loop
}

//--- -T ps_6_0 --target spirv
Texture2D<double> heights;
SamplerState nearest;
float main(float2 uv : UV) : SV_Target {
  return float(heights.Gather(nearest, uv).w);  // error[gather-doubles]: cannot read a 'Texture2D<double>'
}

//--- -T ps_6_1 --target spirv
float4 main(nointerpolation float4 at : SV_Position) : SV_Target {
  return GetAttributeAtVertex(at, 1);  // error[interpolant-operand]: system value at a vertex
}

//--- -T ps_6_0 --target spirv
float2 main(float2 uv : UV, float2 other : OTHER) : SV_Target {
  float2 sum = 0;
  for (int i = 0; i < 2; ++i) {
    sum += EvaluateAttributeCentroid(uv);  // error[interpolant-operand]: may have been changed
    uv = other;
  }
  return sum;
}

//--- -T ps_6_5 --target spirv
RayQuery<0> make() { RayQuery<0> query; return query; }
float main() : SV_Target {
  RayQuery<0> queries[2];
  for (int i = 0; i < 2; ++i) queries[i] = make();  // error[ray-query-copy]: made in a loop
  return queries[0].Proceed();
}

//--- -T gs_6_0 --target glsl --glsl-version 330 --via spirv-cross
struct Point { float4 at : SV_Position; };
[maxvertexcount(1)] void main(point Point input[1], inout PointStream<Point> output) {  // error[spirv-cross]: link by name
  output.Append(input[0]);
}
