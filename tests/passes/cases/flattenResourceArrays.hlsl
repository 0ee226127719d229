// args: dxc -spirv -T ps_6_0 -fspv-flatten-resource-arrays
Texture2D maps[2];
float4 main(float2 uv : UV) : SV_Target { return maps[1].Load(0); }

/* The pass:
- resource Texture2D<float4>[2] maps
+ static Texture2D<float4>[2] maps
+ resource Texture2D<float4> maps[0]
+ resource Texture2D<float4> maps[1]
-   return (TexelLoad:float4 (index:Texture2D<float4> maps 1:int) _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
+   return (TexelLoad:float4 maps[1] _ (splat:int2 0:int) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)
*/
