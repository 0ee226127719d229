// args: -T ps_6_0 --target wgsl
[[vk::image_format("rg16ui")]] Buffer<uint2> pairs;
uint2 main(uint i : I) : SV_Target { return pairs[i]; }

/* The pass:
- resource Buffer<uint2> pairs : t0
+ resource StructuredBuffer<uint> pairs : t0
-   return (.xy:uint2 (TexelLoad:uint4 pairs _ i _ _ _ _ _ _ _ _ _ _ _ _ _ _))
+   return (.xy:uint2 (sequence:uint4
+     uint pairs# = (index:uint pairs i) (construct:uint4 (>>:uint (<<:uint pairs# 16:uint) 16:uint) (>>:uint pairs# 16:uint) 0:uint 1:uint)))
*/
