// args: --target dxil -T vs_6_0
void main(out float4 position : SV_Position) {  // error[dxil-output-unwritten]: output 'SV_Position'
  position.xyz = 1;
}
//--- --target dxil -T vs_6_0
float4 main(float4 first[32] : A,
            float last : B) : SV_Position {  // error[dxil-signature-full]: no room for 'B'
  return last;
}
//--- --target dxil -T ps_6_0
float main(float4 position : SV_Position) : SV_DepthGreaterEqual {  // error[dxil-position-interpolation]: 'centroid'
  return position.z;
}
//--- --target dxil -T ps_6_0
Texture2D image;
SamplerState smooth;
float4 main(float2 uv : UV, int2 offset : OFFSET) : SV_Target {
  return image.Sample(smooth, uv, offset);  // error[dxil-not-constant]: texel offset must be a constant from -8 to 7
}
//--- --target dxil -T cs_6_0
RWBuffer<uint> counts;
[numthreads(1, 1, 1)] void main() {
  while (true) counts[0]++;  // error[dxil-endless-loop]: never ends
}
//--- --target dxil -T cs_6_0
RWStructuredBuffer<uint> queue;
[numthreads(1, 1, 1)] void main() {
  queue.IncrementCounter();
  queue.DecrementCounter();  // error[dxil-counter-direction]: 'queue'
}
//--- --target dxil -T ps_6_0
Texture2D images[2];
float4 pick(uint i) { return images[i].Load(0); }  // error[dxil-index-range]: outside 'images'
float4 main() : SV_Target { return pick(2); }
//--- --target dxil -T as_6_5
struct Payload { uint count; };
[numthreads(1, 1, 1)] void main(uint group : SV_GroupID) {
  Payload payload = {group};
  if (group > 1) return;
  DispatchMesh(1, 1, 1, payload);  // error[dxil-called-once]: on every path
}
//--- --target dxil -T ps_6_0
float main(uint all : SV_Coverage, uint inner : SV_InnerCoverage) : SV_Target { return all + inner; }  // error[dxil-unsupported]: SV_InnerCoverage
//--- --target dxil -T ps_6_1
float4 main(float4 rows[32] : ROWS, uint view : SV_ViewID) : SV_Target { return rows[0] * view; }  // error[dxil-signature-full]: SV_ViewID
//--- --target dxil -T ps_6_7
RWTexture2DMS<uint> counts;
void main() { InterlockedAdd(counts.sample[1][uint2(0, 0)], 1); }  // error[dxil-unsupported]: multisampled
//--- --target dxil -T hs_6_0
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors() { return (Factors)1; }
[domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(0)] [patchconstantfunc("factors")]
void main() {}  // error@-1[attribute-arguments]: from 1 to 32
//--- --target dxil -T ds_6_0
[domain("quad")]
float4 main(float edges[3] : SV_TessFactor,  // error[dxil-system-value]: SV_TessFactor must be one 'float[4]'
            float inside[2] : SV_InsideTessFactor) : SV_Position { return inside[0]; }
//--- --target dxil -T ps_6_0
void main(out float exact : SV_Depth,
          out float atMost : SV_DepthLessEqual) {  // error[dxil-system-value]: beside another depth
  exact = atMost = 1;
}
//--- --target dxil -T ps_6_1
float main(float3 first : SV_Barycentrics0,
           centroid float3 second : SV_Barycentrics1) : SV_Target {  // error[dxil-system-value]: just one is 'noperspective'
  return first.x + second.x;
}
//--- --target dxil -T ps_6_5
FeedbackTexture2D<SAMPLER_FEEDBACK_MIN_MIP> feedback;
uint2 main() : SV_Target {
  uint2 size;
  feedback.GetDimensions(size.x, size.y);  // error[dxil-resource]: it has no GetDimensions
  return size;
}
//--- --target dxil -T ps_6_0
Buffer<float> last[] : register(t4294967294);
float main() : SV_Target { return last[5][0]; }  // error[dxil-index-range]: outside 'last'
