// Long arrays start as zeros, and `&`, `|` and `select` evaluate all their operands.
// expect result: 0 5 0 7 4 1 0 9
RWStructuredBuffer<int> result;

struct History { int counts[40]; int last; };
static History history;
static int calls;

bool count(bool answer) {
  ++calls;
  return answer;
}

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  History local = (History)0;
  local.counts[zero + 3] += 5;
  history.counts[zero + 39] += 7;
  result[0] = local.counts[zero + 38];
  result[1] = local.counts[3];
  result[2] = history.last;
  result[3] = history.counts[39];

  bool all = and(zero != 0, count(true));
  all &= count(true);
  bool any = or(zero == 0, count(false));
  int chosen = select(any, 9, int(count(true)));
  result[4] = calls;
  result[5] = any;
  result[6] = all;
  result[7] = chosen;
}
