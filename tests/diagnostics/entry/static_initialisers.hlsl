// An initialiser that has effects runs even if nothing names its variable, so it is checked too.
// args: -T vs_6_0
RWStructuredBuffer<float> log;
float record(float value) {  // error[recursion]: 'record'
  log[0] = ddx(value);  // error[intrinsic-stage]: vertex
  return record(value);  // note: the call is here
}
static float unused = record(1);  // note: reached from
float4 main() : SV_Position { return 0; }
