// A vector of three 64-bit components, in an element whose stride is no multiple of that vector's usual alignment.
// needs: int64
// refused: es webgpu
// buffer items: 1l 2l 3l 4 5 6l 7l  0l*6
// expect items: 1l 2l 3l 4 5 6l 7l  3l 2l 1l 4 5 6l 7l
struct Item { uint64_t3 wide; uint2 narrow; uint64_t2 rest; };
RWStructuredBuffer<Item> items;

[numthreads(1, 1, 1)]
void main() {
  Item item = items[0];
  item.wide = item.wide.zyx;
  items[1] = item;
}
