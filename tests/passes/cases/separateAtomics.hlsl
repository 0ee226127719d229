// args: -T cs_6_0 --target wgsl
struct Bin { uint count; float weight; };
RWStructuredBuffer<Bin> bins;
[numthreads(1, 1, 1)] void main() {
  InterlockedAdd(bins[0].count, 1);
  Bin first = bins[0];
}

/* The pass:
- resource RWStructuredBuffer<Bin> bins : u0
+ resource RWStructuredBuffer<Bin_atomic> bins : u0
-   (AtomicAdd:uint (.count:uint (index:Bin bins 0:int)) 1:uint)
-   Bin first = (index:Bin bins 0:int)
+   (AtomicAdd:uint (.count:uint (index:Bin_atomic bins 0:int)) 1:uint)
+   Bin first = (construct:Bin (.count:uint (index:Bin_atomic bins 0:int)) (.weight:float (index:Bin_atomic bins 0:int)))
*/
