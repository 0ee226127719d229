// A copy of a large value keeps what it was given, whether or not it is read in place.
// buffer clusters: 0..39 100..139
// buffer changing: 0..39
// expect result: 103 3 139 5 -1 7
struct Cluster { int cells[40]; };
StructuredBuffer<Cluster> clusters;
RWStructuredBuffer<Cluster> changing;
RWStructuredBuffer<int> result;

struct Empty { int seven() { return 7; } };
Empty makeEmpty() { Empty empty; return empty; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  uint which = zero + 1;
  Cluster second = clusters[which--];
  result[0] = second.cells[zero + 3];
  result[1] = clusters[which].cells[3];
  int cells[40] = second.cells;
  result[2] = cells[zero + 39];

  Cluster before = changing[0];
  changing[0].cells[5] = 0;
  result[3] = before.cells[zero + 5];

  Cluster edited = clusters[0];
  edited.cells[zero] = -1;
  result[4] = edited.cells[0];
  result[5] = makeEmpty().seven();
}
