// buffer result: 0*2
// expect result: 1 6
RWStructuredBuffer<int> result;

int peek();
static int early = peek() + 1;
static int late = early + 5;
int peek() { return late; }

[numthreads(1, 1, 1)]
void main() {
  result[0] = early;
  result[1] = late;
}
