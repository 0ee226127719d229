hlsl2x_layer(wgsl USES target)
