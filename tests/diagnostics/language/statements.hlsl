enum Side { Left, Right };
static const bool kAlways = true;

void forget(out float x) {}  // warning[parameter-usage]: 'out' parameter 'x' is never written

int byEnum(Side side) {
  switch (side) {
    case Left: return 1;
    case Right: return 2;
  }
}
int byConstant() { if (kAlways) return 1; }
int byLoop(int x) { while (true) if (++x > 9) return x; }
int sometimes(int x) {
  if (x > 0) return x;
}  // error[return-type]: 'sometimes' must return a 'int', but can end without doing so

void run(int x, float2 v) {
  if (v > 0) {}  // error[condition]: use any() or all()
  break;         // error[misplaced-statement]: inside a loop or a 'switch'
  switch (x) {
    case 1:
    case 1: continue;  // error[duplicate-case]: already has a case 1 // error[misplaced-statement]: inside a loop
    default: int y = 1;
    case 2: y = 2;     // error[skipped-initialiser]: jumps over the initialiser of 'y'
    case x: break;     // error[not-constant]: must be an integer constant
  }
  [unroll] if (x) {}  // warning[attribute-statement]: applies only to loops
  return x;           // error[return-value]: is void
}

//--- -T lib_6_8 -Wno-return-type
int sometimes(int x) { if (x > 0) return x; }

//--- -T lib_6_8
#pragma dxc diagnostic warning "-Wreturn-type"
int sometimes(int x) { if (x > 0) return x; }  // warning[return-type]: can end without

//--- -T lib_6_8
void labels(int x) {
  case 1: x = 0;  // error[misplaced-statement]: 'case' must be inside a 'switch'
  switch (x) {
    case 0:
      if (x) {
        int y = 1;
        case 1: y = 2;  // error[skipped-initialiser]: the initialiser of 'y'
        case 0: break;  // error[duplicate-case]: a case 0
      }
  }
}

//--- -T lib_6_8
// An index out of range matters only where control can go.
static const int kCount = 2;
float ruledOut(float list[kCount], bool b) {
  float sum = kCount > 2 ? list[2] : list[3];  // error[index-out-of-range]: index 3
  if (kCount > 2 && list[2] > 0 || kCount <= 2 || list[2] > 0) ++sum;
  while (kCount > 2) sum += list[2];
  switch (kCount) {
    case 3: sum += list[2];
    case 2: sum += list[4];  // error[index-out-of-range]: index 4
    case 1: break;
    default: sum += list[2];
  }
  if (b) sum += list[5];  // error[index-out-of-range]: index 5
  if (kCount <= 2) return sum;
  return list[2];
}
