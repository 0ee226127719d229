// buffer given: 0 1 2 3 4 5 9
// expect result: 1235 25 35 45 6666 666 7 0 1 1 0
StructuredBuffer<int> given;
RWStructuredBuffer<int> result;

int trace(int start, bool taken) {
  int steps = 0;
  switch (start) {
    case 0:
      steps = 1;
      if (taken) {
        steps = steps * 10 + 2;
        if (start == 1) {
          case 1: steps = steps * 10 + 2;
        } else {
          case 2: steps = steps * 10 + 3;
        }
      } else
        case 3: steps = steps * 10 + 4;
      return steps * 10 + 5;
    case 4:
      while (steps < 600) {
        steps = steps * 10 + 6;
        case 5: steps = steps * 10 + 6;
      }
      break;
    case 6: {{
      default: steps = 7;
    }}
  }
  return steps;
}

[numthreads(1, 1, 1)]
void main() {
  for (int i = 0; i < 7; ++i) result[i] = trace(given[i], i == 0);
  for (int j = 0; j < 2; ++j) {
    int bare = 0, fallback = 0;
    switch (given[j]) case 1: bare = 1;
    switch (given[j]) { if (false) default: fallback = 1; case 1: break; }
    result[7 + j] = bare;
    result[9 + j] = fallback;
  }
}
