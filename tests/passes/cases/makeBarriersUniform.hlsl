// args: -T cs_6_0 --target wgsl
groupshared uint count;
[numthreads(8, 1, 1)] void main() {
  if (count > 0) GroupMemoryBarrierWithGroupSync();
}

/* The pass:
+ groupshared uint hlsl_agreed#
+ static uint local_invocation_index#
+ uint hlsl_uniform(uint value#)
+   if (==:bool local_invocation_index# 0:uint)
+     (=:uint hlsl_agreed# value#)
+   return hlsl_agreed#
-   if (>:bool count 0:uint)
+   if (convert:bool (call hlsl_uniform:uint (convert:uint (>:bool count 0:uint))))
*/
