// args: -T ps_6_0
Texture2D maps[2][3];
float4 main(uint2 at : INDEX) : SV_Target { return maps[at.x][at.y].Load(0); }

/* The pass:
- resource Texture2D<float4>[2][3] maps : t0 at 0.100
+ resource Texture2D<float4>[6] maps : t0 at 0.100
-   return (TexelLoad:float4 (index:Texture2D<float4> (index:Texture2D<float4>[3] maps (.x:uint at)) (.y:uint at)) _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
+   return (TexelLoad:float4 (index:Texture2D<float4> maps (+:uint (*:uint (.x:uint at) 3:uint) (.y:uint at))) _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
*/
