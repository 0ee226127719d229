// args: -T hs_6_0 -E Subdivide
// targets: msl

struct Point { float3 position : POSITION; };
struct Factors { float edges[4] : SV_TessFactor; float inside[2] : SV_InsideTessFactor; };

Factors measure(OutputPatch<Point, 4> corners) { return (Factors)distance(corners[0].position, corners[2].position); }

[domain("quad")]
[partitioning("fractional_odd")]
[outputtopology("triangle_cw")]
[outputcontrolpoints(4)]
[patchconstantfunc("measure")]
Point Subdivide(InputPatch<Point, 2> diagonal, uint corner : SV_OutputControlPointID) {
  Point result = diagonal[corner / 2];
  result.position.x = diagonal[corner % 2].position.x;
  return result;
}
