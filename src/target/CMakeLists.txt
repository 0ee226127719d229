hlsl2x_layer(target USES lower)
