// args: -T ps_6_0 --target essl
float gain;
float4 main(min16float light : LIGHT) : SV_Target { return light * (min16float)gain * 1e5f; }

/* The pass:
+ float hlsl_mediump(float a#)
+   return a#
+ float hlsl_highp(float a#)
+   return a#
-   (=:float4 out_target# (splat:float4 (*:float (*:float light (.gain:float (contents:$Globals $Globals))) 100000:float)))
+   (=:float4 out_target# (splat:float4 (*:float (call hlsl_highp:float (*:float light (call hlsl_mediump:float (.gain:float (contents:$Globals $Globals))))) 100000:float)))
*/
