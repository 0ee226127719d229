// args: -T ms_6_5
struct Vertex { float4 position : SV_Position; };
[numthreads(1, 1, 1)] [outputtopology("line")]
void main(out vertices Vertex one,        // error[parameter-type]: an array of constant length
          out vertices Vertex more[4],    // error[parameter-repeated]: one 'vertices'
          out indices uint3 lines[4]) {}  // error[parameter-type]: uint2
//--- -T ms_6_5
[numthreads(1, 1, 1)] [outputtopology("line")]
void main(out indices uint2 lines[2]) {
  lines[0] = 0;
  lines[1] = lines[0];  // error[mesh-output-read]: not read
}
//--- -T gs_6_0
[maxvertexcount(3)] void main(triangle float4 corners[2] : SV_Position) {}  // error[parameter-type]: an array of 3
//--- -T hs_6_0
struct Point { float3 position : POSITION; };
void constants(InputPatch<Point, 4> patch,  // error[patch-size]: has 4 points, but the hull shader's has 3
               out float edges[3] : SV_TessFactor) { edges[0] = 1; }
[domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
void main(InputPatch<Point, 3> patch) {}
//--- -T lib_6_3
struct Payload { float distance; };
[shader("miss")] float gives(inout Payload payload) { return 0; }  // error[entry-result]: must return void
[shader("miss")] void reads(Payload payload) {}                    // error[parameter-direction]: 'inout'
[shader("closesthit")] void lacks(inout Payload payload) {}        // error[ray-parameters]: attributes
[shader("callable")] void plain(inout float data) {}               // error[parameter-type]: a struct
//--- -T lib_6_3
[shader("pixel")] float4 sampled(Texture2D image) : SV_Target { return image.Load(0); }
Texture2D albedo;
export float4 caller() { return sampled(albedo); }  // error[entry-called]: cannot be called
//--- -T hs_6_0
struct Narrow { float3 at : AT; };
struct Wide { float4 at : AT; };  // error[patch-type]: no 'AT' that can be read as 'float4'
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors constants(InputPatch<Wide, 3> points) { return (Factors)points[0].at.w; }
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
Narrow main(InputPatch<Narrow, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }
//--- -T hs_6_0
struct Point { float3 at : AT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors constants(uniform float level) { return (Factors)level; }  // error[missing-semantic]: 'level'
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("constants")]
Point main(InputPatch<Point, 3> points, uint index : SV_OutputControlPointID) { return points[index]; }
