// A precise value is not fused in the functions that it comes from: the product rounds, and the sum is then zero.
// buffer inputs: 0x3f800800 0xbf801000
// expect result: 0.0 0.0 0.0
StructuredBuffer<float> inputs;
RWStructuredBuffer<float> result;

static precise float kept;

struct Sum { float value; };

float squarePlus(float a, float b) { return a * a + b; }
void squarePlus(float a, float b, out Sum sum) { sum.value = a * a + b; }
void keep(float a, float b) { kept = a * a + b; }

[numthreads(1, 1, 1)]
void main() {
  Sum sum;
  squarePlus(inputs[0], inputs[1], sum);
  precise float returned = squarePlus(inputs[0], inputs[1]), written = sum.value;
  result[0] = returned;
  result[1] = written;
  keep(inputs[0], inputs[1]);
  result[2] = kept;
}
