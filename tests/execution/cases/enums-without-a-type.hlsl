// buffer seed: 3 -1
// buffer result: 0*9
// expect result: 3 -1 1 1 1 8 1 3 1
StructuredBuffer<int> seed;
RWStructuredBuffer<int> result;

enum Kind { K0, K1, K2, K3 };
enum Slope { Down = -1, Level, Up };
enum Flags { Low = 1, Top = 0x80000000 };
enum Wide { Last32 = 0xFFFFFFFF, First64 };
struct Item { Kind kind : 2; Slope slope : 2; };

[numthreads(1, 1, 1)]
void main() {
  Item item = (Item)0;
  item.kind = (Kind)seed[0];
  item.slope = (Slope)seed[1];
  result[0] = item.kind;
  result[1] = item.slope;
  result[2] = Top > Low;
  result[3] = (float)Top > 0;
  // Beside a number, an enum counts as signed.
  result[4] = item.kind - 4 < 0;
  result[5] = sizeof(Wide);
  static const uint kHigh = (uint)((uint64_t)First64 >> 32);
  result[6] = kHigh;
  result[7] = max(item.kind, seed[1]);
  result[8] = (float)(seed[0] == 0 ? item.kind : seed[1]) < 0;
}
