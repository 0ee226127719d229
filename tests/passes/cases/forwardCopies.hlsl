// args: -T ps_6_0
struct Cluster { float4 colours[64]; };
StructuredBuffer<Cluster> clusters;
float4 main(uint2 at : INDEX) : SV_Target { Cluster cluster = clusters[at.x]; return cluster.colours[at.y]; }

/* The pass:
-   Cluster cluster = (index:Cluster clusters (.x:uint at))
-   return (index:float4 (.colours:float4[64] cluster) (.y:uint at))
+   uint at# = (.x:uint at)
+   return (index:float4 (.colours:float4[64] (index:Cluster clusters at#)) (.y:uint at))
*/
