// args: -T ps_6_0
enum Mode { Dim, Bright };
float unused() { return 1; }
float4 main(float2 uv : UV) : SV_Target { if (Dim == Bright) return 0; float1 level = uv.x; return level.x; }

/* The pass:
- float unused()
-   return 1:float
-   if (==:bool 0:uint 1:uint)
-     return (splat:float4 0:float)
-   float1 level = (splat:float1 (.x:float uv))
-   return (splat:float4 (.x:float level))
+   float level = (.x:float uv)
+   return (splat:float4 level)
*/
