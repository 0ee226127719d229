// args: -T ps_6_0 --target dxil
float4 main(float level : LEVEL) : SV_Target { return level * log10(1000.0f); }

/* The pass:
-   return (splat:float4 (*:float level (Log10:float 1000:float)))
+   return (splat:float4 (*:float level 3:float))
*/
