// args: -T cs_6_0 --target msl
struct Probe { float3 place; bool lit; };
groupshared Probe probes[4];
[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { probes[i].lit = probes[i].place.x > 0; }

/* The pass:
-   (=:bool (.lit:bool (index:Probe probes i)) (>:bool (.x:float (.place:float3 (index:Probe probes i))) 0:float))
+   (=:bool (.lit packed:bool (index:Probe probes i)) (>:bool (.x:float (.place packed:float3 (index:Probe probes i))) 0:float))
*/
