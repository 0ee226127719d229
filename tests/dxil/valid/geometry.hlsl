// args: -T gs_6_0
struct Vertex { float4 position : SV_Position; float clip : SV_ClipDistance; };
struct Record { uint2 id : ID; };

[maxvertexcount(4)] [instance(2)]
void main(triangle Vertex corners[3], uint primitive : SV_PrimitiveID, uint instance : SV_GSInstanceID,
          inout PointStream<Vertex> drawn, inout PointStream<Record> recorded) {
  for (int i = 0; i < 3; ++i) drawn.Append(corners[i]);
  drawn.RestartStrip();
  Record record = {primitive, instance};
  recorded.Append(record);
}
