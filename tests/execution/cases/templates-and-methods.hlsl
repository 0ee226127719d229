// expect result: 7.0 12.0 3.0 2.0 5.0
RWStructuredBuffer<float> result;

namespace geometry {
template <typename T, int N = 2>
struct Box {
  vector<T, N> size;
  T area() { return size.x * size.y; }
  Box operator+(Box other) { Box sum = {size + other.size}; return sum; }
  void grow(T amount) { size += amount; }
};
}
template <typename T> T twice(T value) { return value + value; }
template <> bool twice<bool>(bool value) { return value; }
enum class Side { Left = 2, Right };
struct Base { float weight; float weigh() { return weight; } };
struct Derived : Base { float extra; };

[numthreads(1, 1, 1)]
void main() {
  result[0] = twice(3) + twice(true);
  geometry::Box<float> box = {1, 1.5};
  box = box + box;
  box.grow(1);
  result[1] = box.area();
  result[2] = (int)Side::Right;
  Derived derived = {2, 3};
  result[3] = derived.weigh();
  result[4] = derived.weight + derived.extra;
}
