// buffer Params: 0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7
// buffer result: 0*6
// expect result: 4 4 4 1 1 4
RWStructuredBuffer<int> result;

typedef int2x2 Early;
typedef int2x2 EarlyArray[1];
#pragma pack_matrix(row_major)
template <typename T, typename Component> struct Box {
  using Same = T;
  T given;
  Same aliased;
  matrix<Component, 2, 2> built;
  int2x2 plain;
};
cbuffer Params { Box<int2x2, int> box; Early early; EarlyArray list; };

[numthreads(1, 1, 1)]
void main() {
  result[0] = box.given[0][1];
  result[1] = box.aliased[0][1];
  result[2] = box.built[0][1];
  result[3] = box.plain[0][1];
  result[4] = early[0][1];
  result[5] = list[0][0][1];
}
