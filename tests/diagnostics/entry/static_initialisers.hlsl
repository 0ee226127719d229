// An initialiser that has effects runs even if nothing names its variable, so it is checked too.
// args: -T vs_6_0
RWStructuredBuffer<float> log;
float record(float value) {
  log[0] = ddx(value);  // error[intrinsic-stage]: vertex
  return record(value);  // error[recursion]: 'record'
}
static float unused = record(1);  // note: reached from // note: reached from
float4 main() : SV_Position { return 0; }
