// args: -T ps_6_0
Texture2D maps[4];
float4 corner(Texture2D map) { return map.Load(0); }
float4 main(uint i : INDEX) : SV_Target { return corner(maps[i]); }

/* The pass:
- float4 corner(Texture2D<float4> map)
-   return (TexelLoad:float4 map _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
- float4 main(uint i : INDEX)
-   return (call corner:float4 (index:Texture2D<float4> maps i))
+ float4 main(uint i : INDEX)
+   return (call corner:float4 i)
+ float4 corner(uint map)
+   return (TexelLoad:float4 (index:Texture2D<float4> maps map) _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
*/
