// Inline SPIR-V follows a pointer to a struct that it has laid out itself.
// needs: buffer-pointers
// refused: opengl es dxil glslang metal webgpu
// buffer roots: 0l
// address roots 0: vertex
// buffer vertex: 3 99 4
// expect vertex: 4 99 7
StructuredBuffer<uint64_t> roots;

struct Vertex {
  [[vk::ext_decorate(/* Offset */ 35, 0)]] int x;
  [[vk::ext_decorate(35, 8)]] int y;
};
template <typename T> using Pointer = vk::SpirvOpaqueType<32, vk::Literal<vk::integral_constant<uint, 5349> >, T>;
template <typename T> [[vk::ext_instruction(120)]] Pointer<T> at(uint64_t address);
template <typename T> [[vk::ext_instruction(61)]]
T load(Pointer<T> from, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);
template <typename T> [[vk::ext_instruction(62)]]
void store(Pointer<T> to, T value, [[vk::ext_literal]] uint aligned = 2, [[vk::ext_literal]] uint bytes = 4);

[numthreads(1, 1, 1)]
void main() {
  const Pointer<Vertex> pointer = at<Vertex>(roots[0]);
  Vertex vertex = load(pointer);
  vertex.y += vertex.x++;
  store(pointer, vertex);
}
