hlsl2x_layer(link USES ir)
