// args: -T vs_6_0 --target webgl2 --flip-y=false --depth-range zero-to-one
Texture2D<float> heights;
void main(out float height : HEIGHT) { height = heights[uint2(0, 0)]; }

/* The pass:
- resource vk::SampledTexture2D<float> heights : t0 at 0.16
- output float out_height# : HEIGHT
+ resource vk::SampledTexture2D<float> heights_vs : t0 at 0.16
+ output float v_HEIGHT0# : HEIGHT
-   (=:float height (.x:float (TexelLoad:float4 heights _ (construct:uint2 0:uint 0:uint) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)))
-   (=:float out_height# height)
+   (=:float height (.x:float (TexelLoad:float4 heights_vs _ (construct:uint2 0:uint 0:uint) _ _ 0:int _ _ _ _ _ _ _ _ _ _ _)))
+   (=:float v_HEIGHT0# height)
*/
