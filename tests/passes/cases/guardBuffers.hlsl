// args: -T cs_6_0 --target msl
RWStructuredBuffer<uint2> data;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { data[i].x += 1; }

/* The pass:
-   (+=:uint (.x:uint (index:uint2 data i)) 1:uint)
+   (sequence:void
+     if (<:bool i (BufferLength:uint data))
+       (+=:uint (.x:uint (index:uint2 data i)) 1:uint))
*/
