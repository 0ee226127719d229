// args: -T cs_6_0 --target wgsl
groupshared float3 points[1200];
[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { points[i].y = 1; }

/* The pass:
- groupshared float3[1200] points
+ groupshared float[1200][3] points
-   (=:float (.y:float (index:float3 points i)) 1:float)
+   (=:float (index:float (index:float[3] points i) 1:int) 1:float)
*/
