// args: -T cs_6_0 --target wgsl
RWStructuredBuffer<float> result;
[numthreads(1, 1, 1)] void main() {
  result[0] = float(double(result[1]) * 3);  // error[wgsl-unsupported]: WGSL has no 'double'
}

//--- -T gs_6_0 --target wgsl
struct Vertex { float4 position : SV_Position; };
[maxvertexcount(1)]
void main(point Vertex input[1], inout PointStream<Vertex> stream) {}  // error[wgsl-unsupported]: no geometry shaders

//--- -T vs_6_0 --target wgsl
float4 main(float4 position : POSITION,
            out float cull : SV_CullDistance) : SV_Position {  // error[wgsl-unsupported]: no 'SV_CullDistance' output
  cull = position.x;
  return position;
}

//--- -T vs_6_0 --target wgsl
RWStructuredBuffer<uint> seen;
float4 main(float4 position : POSITION) : SV_Position {
  seen[0] = 1;  // error[wgsl-unsupported]: no writes to resources in vertex shaders
  return position;
}

//--- -T cs_6_0 --target wgsl
RWTexture2D<uint> counts;
[numthreads(1, 1, 1)] void main() {
  InterlockedAdd(counts[uint2(0, 0)], 1);  // error[wgsl-unsupported]: no atomic operations on textures
}

//--- -T cs_6_0 --target wgsl
globallycoherent RWStructuredBuffer<float> sums;  // error[wgsl-unsupported]: 'globallycoherent' 'sums'
[numthreads(1, 1, 1)] void main() { sums[0] = sums[1]; }

//--- -T ps_6_0 --target wgsl
Texture2D maps[];  // error[wgsl-unsupported]: no unbounded arrays of resources
Texture2DMSArray<float4> unused;
float4 main(uint i : I) : SV_Target { return maps[i][uint2(0, 0)]; }

//--- -T ps_6_0 --target wgsl
Texture2D map;
SamplerState nearest;
float4 main(float2 uv : UV) : SV_Target {
  return map.CalculateLevelOfDetail(nearest, uv);  // error[wgsl-unsupported]: no 'CalculateLevelOfDetail'
}

//--- -T ps_6_0 --target wgsl
[earlydepthstencil]
float4 main(float alpha : A) : SV_Target {  // error[wgsl-unsupported]: no 'earlydepthstencil' for a shader that discards
  clip(alpha);
  return alpha;
}

//--- -T cs_6_0 --target wgsl --storage-format image=rgba8uint
RWTexture2D<float4> image;  // error[wgsl-format]: cannot have the format 'rgba8uint'
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = 1; }

//--- -T cs_6_0 --target wgsl --storage-format image=rgb8
RWTexture2D<float4> image;  // error[wgsl-format]: 'rgb8' is not a format that WebGPU can give 'image'
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = 1; }

//--- -T cs_6_0 --target wgsl
[[vk::image_format("rg32f")]] RWTexture2D<float2> image;  // error[wgsl-format]: cannot both read and write 'image'
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] += 1; }

//--- -T cs_6_0 --target wgsl
RWStructuredBuffer<float> result;
// warning@+1[webgpu-limit]: 'maxComputeInvocationsPerWorkgroup' is at least 1024
[numthreads(32, 32, 1)] void main() {
  precise float sum = result[0] * result[1] + result[2];  // warning[wgsl-precise]: what computes 'sum'
  result[0] = sum;
}

//--- -T ps_6_0 -E shade --target wgsl
float4 place(float4 position : POSITION, out float tint : TINT) : SV_Position {  // note: 'place' writes it here
  tint = 1;
  return position;
}
// error@+1[varying-location]: 'TINT' is interpolated otherwise here than in 'place'
float4 shade(centroid float tint : TINT) : SV_Target { return tint; }  // note: compile both with 'hlsl2x link'
