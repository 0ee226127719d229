// args: -T ps_6_0 --target wgsl
float4 main(float4 colour : COLOUR, int i : I) : SV_Target {
  colour.rgb = colour[i++];
  return colour * i;
}

/* The pass:
-   (=:float3 (.xyz:float3 colour) (splat:float3 (index:float colour (post++:int i))))
+   (sequence:void
+     float colour# = (index:float colour (sequence:int
+       int i# = i
+       (=:int i (+:int i# 1:int)) i#))
+     (=:float (.x:float colour) (.x:float (splat:float3 colour#)))
+     (=:float (.y:float colour) (.y:float (splat:float3 colour#)))
+     (=:float (.z:float colour) (.z:float (splat:float3 colour#))))
*/
