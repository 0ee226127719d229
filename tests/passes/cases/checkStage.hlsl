// args: -T gs_6_0 --target msl
struct Vertex { float4 position : SV_Position; };
[maxvertexcount(1)]
void main(point Vertex input[1], inout PointStream<Vertex> stream) {}

/* The pass:
line 4: Metal has no geometry shaders
*/
