// buffer source: 1.0..6.0
// counter source: 2
// counter sink: 1
// counter tickets: 5
// expect sink: _*3 4.0..6.0 1.0..3.0
// expect-counter sink: 3
// expect-counter source: 0
// expect tickets: 5 6 6 3 12
// expect-counter tickets: 6
ConsumeStructuredBuffer<float3> source : register(u0);
AppendStructuredBuffer<float3> sink : register(u1);
RWStructuredBuffer<uint> tickets : register(u2);

uint take(RWStructuredBuffer<uint> from) { return from.IncrementCounter(); }

[numthreads(1, 1, 1)]
void main() {
  sink.Append(source.Consume());
  sink.Append(source.Consume());
  tickets[0] = take(tickets);
  tickets[1] = take(tickets);
  tickets[2] = tickets.DecrementCounter();
  sink.GetDimensions(tickets[3], tickets[4]);
}
