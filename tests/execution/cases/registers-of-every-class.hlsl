// One number in four classes and two spaces must give distinct slots.
// buffer Frame: 1.0
// buffer input: 2.0
// buffer other: 3.0
// texture image r32f 1x1: 4.0
// sampler nearest:
// expect result: 10.0
cbuffer Frame : register(b0) { float base; };
StructuredBuffer<float> input : register(t0);
StructuredBuffer<float> other : register(t0, space1);
Texture2D<float> image : register(t1);
SamplerState nearest : register(s0);
RWStructuredBuffer<float> result : register(u0);

[numthreads(1, 1, 1)]
void main() { result[0] = base + input[0] + other[0] + image.SampleLevel(nearest, 0.5, 0); }
