// args: -T ds_6_0 --target msl
struct Point { float4 position : POSITION; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
[domain("tri")]
float4 main(Factors factors, OutputPatch<Point, 3> patch) : SV_Position { return patch[0].position * factors.inside; }

/* The pass:
- input float[2] in_insideTessFactor# : SV_InsideTessFactor
+ input float2 in_insideTessFactor# : SV_InsideTessFactor
*/
