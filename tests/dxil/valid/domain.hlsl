// args: -T ds_6_0
struct Point { float3 position : POSITION; };
struct Factors { float edges[2] : SV_TessFactor; float2x2 bend : BEND; };

[domain("isoline")]
float4 main(Factors factors, OutputPatch<Point, 2> ends, float2 at : SV_DomainLocation,
            out uint layer : SV_RenderTargetArrayIndex) : SV_Position {
  layer = factors.edges[1];
  return float4(lerp(ends[0].position, ends[1].position, at.x), mul(factors.bend, at).y);
}
