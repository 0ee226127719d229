// args: -T ps_6_0
float4 main(int2 at : INDEX) : SV_Target { int2x2 steps = int2x2(at, at); return (steps + steps)[1].x; }

/* The pass:
-   int2x2 steps = (construct:int2x2 at at)
-   return (splat:float4 (convert:float (.x:int (index:int2 (+:int2x2 steps steps) 1:int))))
+   int2[2] steps = (construct:int2[2] at at)
+   return (splat:float4 (convert:float (.x:int (index:int2 (construct:int2[2] (+:int2 (index:int2 steps 0:int) (index:int2 steps 0:int)) (+:int2 (index:int2 steps 1:int) (index:int2 steps 1:int))) 1:int))))
*/
