// buffer Settings: 4
// expect result: 7 8 8 9 14 4 0 2 1
RWStructuredBuffer<int> result;
struct Tally { int total; int add() { return ++total; } int get() { return total; } };
cbuffer Settings { Tally start; };

int ticket(int first) { static int next = first; return next++; }
int doubled() { static const int value = start.total * 2; return value; }
static int base = 3;
int shifted(int by = base * 3) { return by; }
template <typename T> struct PerType { static int uses; };
template <typename T> int PerType<T>::uses = 0;

[numthreads(1, 1, 1)]
void main() {
  result[0] = ticket(7);
  result[1] = ticket(100);
  result[2] = doubled();
  result[3] = shifted();
  // A method changes only a copy of what cannot be written.
  result[4] = start.add() + shifted();
  result[5] = start.get();
  static float2x2 untouched;
  result[6] = untouched[1][1];
  PerType<int>::uses += 2;
  ++PerType<float>::uses;
  result[7] = PerType<int>::uses;
  result[8] = PerType<float>::uses;
}
