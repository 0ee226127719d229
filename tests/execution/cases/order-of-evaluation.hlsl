// buffer result: 0*18
// expect result: 123 12 1 7 11 21 30 5 2 3 0 9 1 2 45 6 15 13
RWStructuredBuffer<int> result;
static int trace = 0;
static int total = 1;

int note(int digit) { trace = trace * 10 + digit; return digit; }
int addToTotal() { total += 10; return 10; }
int pair(int tens, int units) { return tens * 10 + units; }
int bump(inout int value) { return ++value; }
int pairInPlace(int tens, inout int units) { return tens * 10 + units; }
struct Range { int low, high; };

[numthreads(1, 1, 1)]
void main() {
  int sum = note(1) + note(2) * note(3);
  result[0] = trace;
  int i = 1;
  result[1] = pair(i++, i++);
  result[2] = total + 0 * addToTotal();
  result[3] = sum;
  result[4] = total;
  total = 1;
  total += addToTotal();  // The value comes first, and then the variable is read.
  result[5] = total;

  int cells[3] = {10, 20, 30};
  int at = 1;
  cells[at++] %= 15;
  result[6] = cells[at];
  result[7] = cells[1];
  result[8] = at;

  int3 v = int3(1, 2, 0);
  bool taken = v.x > 0 && bump(v.y) > 2;
  bool skipped = v.z > 0 && bump(v.z) > 0;
  result[9] = taken ? v.y : -1;
  result[10] = skipped ? -1 : v.z;

  Range near = {1, 2}, far = {8, 9};
  Range chosen = far;
  if (v.z != 0) chosen = near;
  result[11] = chosen.high;
  trace = 0;
  Range made = {note(1), note(2)};
  result[12] = made.low;
  result[13] = made.high;
  trace = 0;
  int3 built = {int2(note(4), 0), note(5)};
  result[14] = trace;
  result[15] = (built.x++, built.x + 1);
  int last = 1;
  result[16] = pairInPlace(last, last = 5);
  last = 1;
  result[17] = pairInPlace(last++, ++last);
}
