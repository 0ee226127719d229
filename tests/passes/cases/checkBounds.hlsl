// args: -T ps_6_0 --target glsl
float4 tints[4];
Texture2D<uint> ids;
float4 main(uint2 at : AT) : SV_Target { return tints[ids[at]] + tints[at.x & 3]; }

/* The pass:
+ uint4 ids_load(uint2 at#)
+   return (sequence:uint4
+     bool inside# = (All:bool (<:bool2 at# (TextureSize:uint2 ids _)))
+     uint4 value# = (TexelLoad:uint4 ids _ (?::uint2 inside# at# (splat:uint2 0:uint)) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _) (?::uint4 inside# value# (splat:uint4 0:uint)))
+ float4 tints_at(uint index#)
+   return (sequence:float4
+     bool inside# = (<:bool index# 4:uint)
+     float4 value# = (index:float4 (.tints:float4[4] (contents:$Globals $Globals)) (?::uint inside# index# 0:uint)) (?::float4 inside# value# (splat:float4 0:float)))
-   return (+:float4 (index:float4 (.tints:float4[4] (contents:$Globals $Globals)) (.x:uint (TexelLoad:uint4 ids _ at _ _ 0:int _ _ _ _ _ _ _ _ _ _ _))) (index:float4 (.tints:float4[4] (contents:$Globals $Globals)) (&:uint (.x:uint at) 3:uint)))
+   return (+:float4 (call tints_at:float4 (.x:uint (call ids_load:uint4 at))) (index:float4 (.tints:float4[4] (contents:$Globals $Globals)) (&:uint (.x:uint at) 3:uint)))
*/
