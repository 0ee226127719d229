// A comment that starts with "sees" says what a debugger shows when it comes to that line, before the line has run.
// Semicolons part the visits. "NAME=none" is a variable that must be out of scope. Thread 3 is the one that is followed.
// Members and elements go by number, and a matrix is shown transposed.
#include "lighting.hlsli"

[[vk::binding(0)]] RWStructuredBuffer<uint> words;
static float ambient = words[8];

[numthreads(4, 1, 1)]
void main(uint3 thread : SV_DispatchThreadID) {
  const uint first = words[thread.x];  // sees thread=3,0,0 first=none
  const float gain = 2;
  float3 normal = float3(0, first, 4);  // sees first=3 gain=2
  Light lights[2] = {{0, 1, 0, gain}, {0, 0, 1, 0.5}};
  float total = ambient;  // sees normal=0,3,4 lights.1.1=0.5 ambient=8
  uint calls = 0;
  for (uint i = 0; i < 2; ++i) {
    float part = shade(lights[i], normal, calls);
    total += part;  // sees i=0 part=6 total=8 calls=1; i=1 part=2 total=14 calls=2
  }
  bool isBright = total > 10;  // sees total=16 i=none part=none
  if (isBright) {
    int total = -7;
    calls += total;  // sees total=-7 isBright=1
  } else {
    calls = 100;  // sees nothing
  }
  float2x3 turn = {1, 2, first, 4, 5, total};
  words[16 + thread.x] = calls + turn[1][2];  // sees total=16 turn=1,4,2,5,3,16 stack=main,main
}
