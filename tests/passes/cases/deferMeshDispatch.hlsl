// args: -T as_6_5
struct Payload { uint first; };
groupshared Payload payload;
[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) { DispatchMesh(2, 1, 1, payload); payload.first = i; }

/* The pass:
+ static uint3 meshGroups# = (splat:uint3 0:uint)
-   (DispatchMesh:void 2:uint 1:uint 1:uint payload)
+   (=:uint3 meshGroups# (construct:uint3 2:uint 1:uint 1:uint))
+   (Barrier:void 2:uint 3:uint)
+   (DispatchMesh:void (.x:uint meshGroups#) (.y:uint meshGroups#) (.z:uint meshGroups#) payload)
*/
