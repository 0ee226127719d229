// Only the entry point's uniform and resource parameters are globals, whatever other functions look like.
// buffer given: 3
// buffer result: 0*2
// expect result: 6 12
StructuredBuffer<int> given;
RWStructuredBuffer<int> result;

int scaled(StructuredBuffer<int> source, uniform int gain) : SV_Target { return source[0] * gain; }
int declaredFirst(uniform int gain);

[numthreads(1, 1, 1)]
void main() {
  result[0] = scaled(given, 2);
  result[1] = declaredFirst(4);
}

[shader("pixel")] int declaredFirst(uniform int gain) : SV_Target { return given[0] * gain; }
