// args: -T cs_6_0
[numthreads(64, 32, 1)]  // note: its size is given here
void main() {}           // error[numthreads]: from 1 to 1024
//--- -T cs_6_0
[numthreads(1, 1, 65)]  // note: its size is given here
void main() {}          // error[numthreads]: 64 threads in z
//--- -T cs_6_0
void main() {}  // error[missing-attribute]: 'numthreads'
//--- -T cs_6_0
[numthreads(2, 1, 1)] void main();    // error[attribute-conflict]: 'numthreads'
[numthreads(4, 1, 1)] void main() {}  // note: the other one
//--- -T ps_6_0
[numthreads(1, 1, 1)] void main() {}  // error[attribute-stage]: a pixel shader
//--- dxc -spirv -T ps_6_0
[numthreads(1, 1, 1)] void main() {}  // warning[attribute-stage]: a pixel shader
//--- -T cs_6_0
[shader("pixel")] void main() {}  // error[shader-attribute]: marked as a pixel shader
//--- -T lib_6_8
[shader("fragment")] void a() {}     // error[attribute-arguments]: "pixel"
[WaveSize(24)] void b() {}           // error[wave-size]: power of two
[WaveSize(32, 16)] void c() {}       // error[wave-size]: above the greatest
[WaveSize(8, 16, 32)] void d() {}    // error[wave-size]: preferred
//--- -T cs_6_6
[WaveSize(8, 16)] [numthreads(1, 1, 1)] void main() {}  // error[shader-model]: 6.8
//--- -T hs_6_0
[domain("isoline")] [partitioning("integer")] [outputcontrolpoints(2)]
[outputtopology("triangle_cw")]  // error[output-topology]: does not suit
[patchconstantfunc("absent")]    // error[patch-constant-function]: 'absent'
void main() {}

//--- -T vs_6_0
float4 ground, walls[2];
float3 partial;
static float4 moving;
uint chosen;
[clipplanes(ground, walls[2 - 1],
            partial,        // error[clip-planes]: uniform float4
            moving,         // error[clip-planes]: uniform float4
            -ground,        // error[clip-planes]: uniform float4
            walls[chosen])] // error[clip-planes]: constant indices
float4 main(float4 position : POSITION) : SV_Position { return position; }
//--- -T vs_6_0
float4 ground;
[clipplanes(ground)]
float4 main(float4 position : POSITION) : WORLD { return position; }  // error[clip-planes]: SV_Position
