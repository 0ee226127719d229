// args: -T ps_6_0
struct Pair { float first; int second; };
float4 main(float2 uv : UV) : SV_Target { Pair pair = (Pair)uv; pair.second *= 0.5; return pair.second; }

/* The pass:
-   Pair pair = (flatten:Pair uv)
-   (*=:int (.second:int pair) 0.5:float)
+   Pair pair = (construct:Pair (.x:float uv) (convert:int (.y:float uv)))
+   (=:int (.second:int pair) (convert:int (*:float (convert:float (.second:int pair)) 0.5:float)))
*/
