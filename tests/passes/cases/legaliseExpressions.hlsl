// args: -T ps_6_0 --target glsl
float4 main(float2 uv : UV) : SV_Target { return select(uv.x > 0, uv.x, uv.y); }

/* The pass:
-   return (splat:float4 (Select:float (>:bool (.x:float uv) 0:float) (.x:float uv) (.y:float uv)))
+   return (splat:float4 (?::float (>:bool (.x:float uv) 0:float) (.x:float uv) (.y:float uv)))
*/
