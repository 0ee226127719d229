// args: -T cs_6_0
groupshared uint counts[4];
void count(inout uint n) { InterlockedAdd(n, 1); }
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { count(counts[i]); }

/* The pass:
- void count(inout uint n)
-   (AtomicAdd:uint n 1:uint)
+ void count(uint nIndex#)
+   (AtomicAdd:uint (index:uint counts nIndex#) 1:uint)
-   (call count:void (index:uint counts i))
+   (call count:void i)
*/
