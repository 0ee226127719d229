// args: -T ps_6_0
struct Input {
  float2 uv;                         // error[missing-semantic]: input 'uv'
  uint3 id : SV_DispatchThreadID;    // error[semantic-stage]: a pixel shader's input
  float4x4 world : WORLD;            // note: the other one
  float4 third : world2;             // error[semantic-repeated]: 'world2'
  float2 position : SV_Positon;      // error[unknown-semantic]: 'SV_Positon'
  float3 weights : SV_Barycentrics;  // error[shader-model]: 6.1
};
void main(Input input,
          out float4 colour : COLOR,         // error[semantic-stage]: a pixel shader's output
          out float4 last[2] : SV_Target7,   // error[semantic-index]: at most 7
          out float2 depth : SV_Depth) {     // error[semantic-type]: must be a float
  colour = last[0] = 0;
  depth = 0;
}
//--- -T vs_6_0
float4 main() { return 0; }  // error[missing-semantic]: the result of 'main'
//--- -T ps_6_0 -Gec -HV 2016
float4 main(float2 position : VPOS) : COLOR { return position.xyxy; }
//--- -T cs_6_0
[numthreads(1, 1, 1)] void main(float3 thread : SV_DispatchThreadID,  // error[semantic-type]: not 'float3'
                                uint4 group : SV_GroupID,             // error[semantic-type]: not 'uint4'
                                int2 local : SV_GroupThreadID, uint again : SV_GroupThreadID) {}
//--- -T vs_6_0 --target spirv
void main([[vk::location(0)]] float2x2 a : A,
          [[vk::location(1)]] float b : B) {}  // error[location-overlap]: taken by 'A1'
//--- dxc -spirv -T vs_6_0 --target spirv
void main([[vk::location(0)]] float a : A,
          float b : B) {}  // error[location-partial]: 'B' needs vk::location
