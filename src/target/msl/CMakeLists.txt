hlsl2x_layer(msl USES target)
