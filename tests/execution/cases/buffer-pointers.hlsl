// What a pointer points to has a structured buffer's bytes, and may hold pointers itself.
// needs: buffer-pointers
// refused: opengl es dxil webgpu
// buffer roots: 0l 0l
// address roots 0: first
// address roots 8: totals
// buffer first: 0l 1.0 2.0 3.0 1
// address first 0: second
// buffer second: 0l 4.0 5.0 6.0 0
// buffer totals: 0.0*3 10 0
// expect totals: 5.0 7.0 9.0 12 6.0
// expect second: 0l 4.0 5.0 6.0 1
struct Node;
typedef vk::BufferPointer<Node> NodePointer;
struct Node { NodePointer next; float3 value; bool visited; };
struct Totals { float3 sum; uint count; };
cbuffer roots { NodePointer head; uint64_t totalsAddress; };

[numthreads(1, 1, 1)]
void main() {
  vk::BufferPointer<Totals> totals = vk::BufferPointer<Totals>(totalsAddress);
  NodePointer node = head;
  for (;;) {
    totals.Get().sum += node.Get().value;
    InterlockedAdd(totals.Get().count, 1);
    node.Get().visited = true;
    if ((uint64_t)node.Get().next == 0) break;
    node = node.Get().next;
  }
  vk::RawBufferStore<float>(totalsAddress + 16, vk::RawBufferLoad<float>((uint64_t)node + 16));
}
