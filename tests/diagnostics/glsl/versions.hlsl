// args: -T ps_6_0 --target essl --glsl-version 300
StructuredBuffer<float> weights;  // error[glsl-version]: buffers need ESSL 3.10 or later, but the target is ESSL 3.00
Texture2D image;
SamplerState smoothly;
float main(float2 uv : UV) : SV_Target {
  float level = image.CalculateLevelOfDetail(smoothly, uv);  // error[glsl-unsupported]: are not available in OpenGL ES
  return level * weights[0];
}

//--- -T cs_6_0 --target glsl --glsl-version 410
[numthreads(1, 1, 1)] void main() {}  // error[glsl-version]: compute shaders need GLSL 4.30 or later

//--- -T ps_6_0 --target glsl --glsl-version 330
float main(float x : X) : SV_Target {
  double wide = x;  // error[glsl-version]: doubles need GLSL 4.00 or later, but the target is GLSL 3.30
  return (float)(wide * wide);
}

//--- -T ps_6_0 --target glsl
Texture2D maps[];
SamplerState smoothly;
float4 main(uint index : INDEX) : SV_Target {
  return maps[index].Sample(smoothly, 0);  // error[unbounded-pair]: 'maps' is an unbounded array
}

//--- -T lib_6_3 --target vulkan-glsl
[shader("raygeneration")] void first() {}   // note: choose one, such as 'first'
[shader("raygeneration")] void second() {}  // error[glsl-entry-points]: this library has 2

//--- -T ps_6_0 --target vulkan-glsl
Texture2D far : register(t0, space100);  // error[glsl-limit]: the descriptor set is 100, but Vulkan GLSL takes at most 62
float4 main() : SV_Target { return far.Load(0); }

//--- -T ms_6_5 --target vulkan-glsl
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")]
void main(out vertices Vertex ends[2], out indices uint2 lines[1]) {
  SetMeshOutputCounts(2, 5);  // error[mesh-output-count]: room for 1
  ends[0].position = 0;
  lines[0] = 0;
}

//--- -T ps_6_0 --target vulkan-glsl
[[vk::constant_id(3)]] const int one = 1;
[[vk::constant_id(3)]] const int two = 2;  // error[glsl-unsupported]: the id of 'one' but another type or default
int main() : SV_Target { return one + two; }

//--- -T cs_6_0 --target vulkan-glsl
[[vk::image_format("rgba8ui")]] RWTexture2D<float4> image;  // error[spirv-image-format]: 'rgba8ui' holds another kind
[numthreads(1, 1, 1)] void main() { image[uint2(0, 0)] = 1; }

//--- -T ps_6_0 --target glsl
struct Tint { float4 colour; };
ConstantBuffer<Tint> layers[14];
ConstantBuffer<Tint> overall;  // warning[uniform-blocks]: past the 14
float4 main() : SV_Target { return layers[3].colour * overall.colour; }
//--- -T ps_6_0 --target essl --glsl-version 300
Texture2D shadows;
SamplerComparisonState less;
float4 main(float2 uv : UV) : SV_Target { return shadows.GatherCmpGreen(less, uv, 1); }  // error: other than red
