// args: -T vs_6_0
Texture2D map;
SamplerState bilinear;
groupshared float tile;  // note: only compute, mesh and amplification shaders have group memory
static const bool kPixel = false;
float4 unreached() { return ddx(tile); }
float4 fetch(float2 uv) {
  return map.Sample(bilinear, uv);  // error[intrinsic-stage]: 'Sample' cannot be used in a vertex shader // note: use SampleLevel
}
float4 main(float2 uv : UV) : SV_Position {
  if (kPixel && uv.x > 0) discard;
  GroupMemoryBarrierWithGroupSync();  // error[intrinsic-stage]: a barrier for the thread group
  uv += tile;                         // error[groupshared-stage]: 'tile' is used by a vertex shader
  return fetch(uv);                   // note: reached from entry point 'main'
}
//--- -T cs_6_0
int odd(int n);
int even(int n) { return odd(n - 1); }  // error[recursion]: 'even'
int odd(int n) { return even(n - 1); }  // note: the call is here
int absent();
static uint packed = dot4add_u8packed(1, 2, WaveGetLaneIndex());  // error[shader-model]: 6.4
[numthreads(1, 1, 1)] void main() {
  even(packed);
  absent();      // error[undefined-function]: 'absent'
}
//--- -T cs_6_6
[numthreads(3, 3, 1)] void main(uint i : SV_GroupIndex) { ddx(float(i)); }  // error[derivative-group]: even in both
//--- -T as_6_5
struct Payload { uint id; };
[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {
  Payload payload = {i};
  if (i) DispatchMesh(1, 1, 1, payload);  // error[dispatch-mesh]: exactly once
}
//--- -T as_6_5
struct Payload { uint id; };
void launch(Payload payload) { DispatchMesh(1, 1, 1, payload); }
[numthreads(1, 1, 1)] void main() {
  launch((Payload)0);
  launch((Payload)1);  // error[dispatch-mesh]: exactly once
}
//--- -T lib_6_8
struct Settings { float scale; };
[[vk::push_constant]] Settings near;
[[vk::push_constant]] Settings far;
[shader("vertex")] float4 alone() : SV_Position { return far.scale; }
[shader("vertex")] float4 both() : SV_Position {  // note: the other one
  return near.scale + far.scale;  // error[push-constant]: 'near' and 'far'
}
[shader("vertex")] float4 both(float x : X) : SV_Position { return x; }  // error[entry-ambiguous]: 'both' is overloaded
