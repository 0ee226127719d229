// args: -T cs_6_0 --target wgsl
RWStructuredBuffer<uint> source;
AppendStructuredBuffer<uint> queue;
[numthreads(1, 1, 1)] void main() { queue.Append(source[0]); }

/* The pass:
- resource RWStructuredBuffer<uint> source : u0
+ resource StructuredBuffer<uint> source : u0
+ resource RWStructuredBuffer<uint> queue_counter#
-   (=:uint (index:uint queue (IncrementCounter:uint queue)) (index:uint source 0:int))
+   (=:uint (index:uint queue (AtomicAdd:uint (index:uint queue_counter# 0:int) 1:uint)) (index:uint source 0:int))
*/
