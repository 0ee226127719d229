// typed input rgba32f: 1.0..8.0
// typed output r32i: 0 0
// expect output: 10 26
Buffer<float4> input;
RWBuffer<int> output;

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) { output[id] = dot(input[id], 1); }
