// args: -T ps_6_0
float4 main(float2 uv : UV) : SV_Target { clip(uv.x); return rcp(uv.y); }

/* The pass:
-   (Clip:void (.x:float uv))
-   return (splat:float4 (Rcp:float (.y:float uv)))
+   (sequence:void
+     if (<:bool (.x:float uv) 0:float)
+       discard)
+   return (splat:float4 (/:float 1:float (.y:float uv)))
*/
