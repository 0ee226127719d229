// args: -T gs_6_0
struct Vertex { float4 position : SV_Position; };
struct Nothing {};

[maxvertexcount(2)]
void main(point Vertex input[1], inout PointStream<Vertex> drawn, inout PointStream<Nothing> counted) {
  drawn.Append(input[0]);
  counted.Append((Nothing)0);
}
