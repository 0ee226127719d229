// args: -T ps_6_0 --target wgsl
float main(float x : X) : SV_Target { return x + asfloat(0x7F800000); }

/* The pass:
+ uint hlsl_atRunTime(uint value#)
+   return value#
-   float x : X = in_x#
-   (=:float out_target# (+:float x (Bitcast:float 2139095040:uint)))
+   const float x : X = in_x#
+   (=:float out_target# (+:float x (Bitcast:float (call hlsl_atRunTime:uint 2139095040:uint))))
*/
