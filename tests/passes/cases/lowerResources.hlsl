// args: -T cs_6_0 --target msl
RWStructuredBuffer<uint> queue;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { queue.IncrementCounter(); }

/* The pass:
+ resource StructuredBuffer<uint> bufferSizes
+ resource RWStructuredBuffer<uint> queue_counter
-   (IncrementCounter:uint queue)
+   (AtomicAdd:uint (index:uint queue_counter 0:int) 1:uint)
*/
