// needs: double
// refused: es metal webgpu
// buffer Frame: 1.0 _ 0.5d  2.0d 3.0d 4.0d 5.0
// buffer raw: 0.25d 0.0d
// expect raw: 0.25d 15.75d
cbuffer Frame { float a; double b; double3 c; float d; };
RWByteAddressBuffer raw;

[numthreads(1, 1, 1)]
void main() { raw.Store<double>(8, a + b + c.x + c.y + c.z + d + raw.Load<double>(0)); }
