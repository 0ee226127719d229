// buffer result: 0*6
// expect result: 22 33 44 55 60 22
RWStructuredBuffer<int> result;

// The object is not a copy, even for a method that only reads it.
struct Counter {
  int count;
  int next() { return ++count; }
  int join(int units) { return count * 10 + units; }
  int operator+(int units) { return join(units); }
  int joinNext() { return join(next()); }
};
static Counter counters[2] = {1, 7};

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  Counter counter = {1};
  result[0] = counter.join(counter.next());
  result[1] = counter + counter.next();
  result[2] = counter.joinNext();
  Counter pair[2] = {6, 4};
  result[3] = pair[zero + 1].join(pair[1].next());

  int at = zero;
  result[4] = pair[at].join(at++);
  result[5] = counters[--at].join(counters[at++].next());
}
