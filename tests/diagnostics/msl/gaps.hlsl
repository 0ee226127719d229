// args: -T cs_6_0 --target msl
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void main() {
  result[0] = float(double(result[1]) * 3);  // error[metal-unsupported]: Metal has no 'double'
}

//--- -T gs_6_0 --target msl
struct Vertex { float4 position : SV_Position; };
[maxvertexcount(1)]
void main(point Vertex input[1], inout PointStream<Vertex> stream) {  // error[metal-unsupported]: no geometry shaders
  stream.Append(input[0]);
}

//--- -T vs_6_0 --target msl
float4 main(float4 position : POSITION,
            out float cull : SV_CullDistance) : SV_Position {  // error[metal-unsupported]: no 'SV_CullDistance'
  cull = position.x;
  return position;
}

//--- -T vs_6_0 --target msl
float4 main(float4 position : POSITION) : SV_Position {
  return WaveActiveMax(position);  // error[metal-unsupported]: no wave operations in vertex shaders
}

//--- -T cs_6_6 --target msl
RWStructuredBuffer<uint64_t> wide;
[numthreads(1, 1, 1)] void main() {
  InterlockedMax(wide[0], 1);
  InterlockedAdd(wide[0], 1);  // error[metal-unsupported]: no 64-bit atomics but the unsigned minimum and maximum
}

//--- -T cs_6_0 --target msl --metal-version 3.0
RWTexture2D<uint> counts;
[numthreads(1, 1, 1)] void main() {
  InterlockedAdd(counts[uint2(0, 0)], 1);  // error[metal-version]: MSL 3.1 is needed for atomics on textures
}

//--- -T cs_6_0 --target msl --metal-version 2.2 --metal-platform ios
RWStructuredBuffer<uint> result;
[numthreads(1, 1, 1)] void main() {
  result[0] = WaveActiveSum(1u);  // error[metal-version]: MSL 2.3 is needed for wave operations
}

//--- -T cs_6_0 --target msl
RWStructuredBuffer<double2x2> turns;
[numthreads(1, 1, 1)] void main() {
  turns[0] = turns[1];  // error[metal-unsupported]: no matrices of 'double'
}

//--- -T vs_6_0 --target msl --metal-version 2.1
RWTexture2D<float> marks;
float4 main(uint id : SV_VertexID) : SV_Position {
  marks[uint2(id, 0)] = 1;  // error[metal-version]: MSL 2.2 is needed for writing a texture in a vertex function
  return 0;
}

//--- -T ps_6_0 --target msl --metal-version 2.2 --metal-platform ios
Texture2D image;
SamplerState nearest;
float4 main(float2 uv : TEXCOORD) : SV_Target {
  return image.CalculateLevelOfDetail(nearest, uv);  // error[metal-version]: MSL 2.3 is needed
}

//--- -T cs_6_0 --target msl
groupshared float3x3 frames[900];  // error[metal-threadgroup-memory]: needs 43200 bytes of threadgroup memory
RWStructuredBuffer<float3> result;
[numthreads(1, 1, 1)] void main(uint i : SV_GroupID) {
  result[0] = frames[i][0];
}
