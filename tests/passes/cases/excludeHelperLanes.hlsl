// args: -T ps_6_0
float4 main(float x : X) : SV_Target { return WaveActiveSum(x); }

/* The pass:
-   return (splat:float4 (WaveSum:float x))
+   return (splat:float4 (WaveSum:float (Select:float (call hlsl_laneCounts:bool) x 0:float)))
+ bool hlsl_laneCounts()
+   bool isHelper# = (IsHelperLane:bool)
+   bool onlyHelpers# = (WaveAllTrue:bool isHelper#)
+   return (||:bool (!:bool isHelper#) onlyHelpers#)
*/
