// args: -T cs_6_0
RWTexture2D<float2> image;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { image[uint2(i, 0)] += 1; }

/* The pass:
-   (+=:float2 (texel:float2 image (construct:uint2 i 0:uint) _ _) (splat:float2 1:float))
+   (sequence:void
+     uint2 value# = (construct:uint2 i 0:uint)
+     float2 image# = (.xy:float2 (TexelLoad:float4 image _ value# _ _ _ _ _ _ _ _ _ _ _ _ _ _))
+     (+=:float2 image# (splat:float2 1:float))
+     (TexelStore:void image _ value# _ _ _ _ _ _ _ _ _ _ _ _ (.xyyy:float4 image#) _))
*/
