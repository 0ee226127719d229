hlsl2x_layer(ir USES support)
