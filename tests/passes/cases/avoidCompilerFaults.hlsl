// args: -T cs_6_0 --target msl --bounds-checks=false
RWStructuredBuffer<uint> data;
uint pick(uint n) {
  switch (n) { case 1: return 5; }
  return (n * n >> 16) % 3;
}
[numthreads(64, 1, 1)] void main(uint n : SV_GroupIndex) { data[n] = WaveActiveMin(WaveActiveMax(pick(n))); }

/* The pass:
+ static const uint opaqueZero# = 0:uint
+     if (==:bool opaqueZero# 0:uint)
-   return (%:uint (>>:uint (*:uint n n) 16:uint) 3:uint)
+     break
+   return (%:uint (+:uint (>>:uint (*:uint n n) 16:uint) opaqueZero#) 3:uint)
-   (=:uint (index:uint data n) (WaveMin:uint (WaveMax:uint (call pick:uint n))))
+   (=:uint (index:uint data n) (WaveMax:uint (call pick:uint n)))
*/
