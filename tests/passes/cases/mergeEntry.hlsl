// args: -T cs_6_0 --target glsl
groupshared uint total;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { total = i; }

/* The pass:
- void main(uint i : SV_GroupIndex)
-   (=:uint total i)
+ void main(uint i : SV_GroupIndex = in_groupIndex#)
-   (call main:void in_groupIndex#)
+   uint i : SV_GroupIndex = in_groupIndex#
+   (=:uint total i)
*/
