// args: -T ps_6_0 --target msl
min16float tint;
float4 main(min16float light : LIGHT) : SV_Target { return tint * light * 1e5f; }

/* The pass:
- float4 main(float light : LIGHT)
-   return (splat:float4 (*:float (*:float (.tint:float (contents:$Globals $Globals)) light) 100000:float))
+ float4 main(half light : LIGHT)
+   return (splat:float4 (*:float (convert:float (*:half (convert:half (.tint:float (contents:$Globals $Globals))) light)) 100000:float))
-   (=:float4 out_target# (call main:float4 in_light#))
+   (=:float4 out_target# (call main:float4 (convert:half in_light#)))
*/
