// args: -T hs_6_1
struct Point { float3 position : POSITION; min16float weight : WEIGHT; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float3 centre : CENTRE; };

Factors factors(InputPatch<Point, 3> before, OutputPatch<Point, 3> after, uint patch : SV_PrimitiveID) {
  Factors result = (Factors)0;
  for (int i = 0; i < 3; ++i) {
    result.edges[i] = before[i].weight;
    result.centre += after[i].position / 3;
  }
  result.inside = patch;
  return result;
}

[domain("tri")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)]
[patchconstantfunc("factors")] [maxtessfactor(16)]
Point main(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID, uint view : SV_ViewID) {
  Point result = points[i];
  result.position.x += view;
  return result;
}
