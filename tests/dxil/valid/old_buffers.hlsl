// args: -T cs_6_0
struct Item { double2 wide; float3x2 turn; bool seen; int64_t total; };
tbuffer Table { float4 rows[8]; double scale; };
cbuffer Constants { float3x3 basis; uint3 choice; };
StructuredBuffer<Item> items;
AppendStructuredBuffer<Item> kept;
RWByteAddressBuffer bytes;
groupshared float latest;
static float history[100];

[numthreads(32, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Item item = items[i];
  item.wide *= scale / rows[i][choice[i]];
  item.turn[i][i] = basis[i][choice.x];
  history[i] = 1;
  switch (choice.y) {
    case 1: item.total <<= i;
    case 2: item.seen = WaveActiveAnyTrue(history[choice.z] > 0); break;
    default: InterlockedExchange(latest, 1.5, item.turn[0][0]);
  }
  kept.Append(item);
  bytes.Store<double>(i * 8, item.wide.y);
}
