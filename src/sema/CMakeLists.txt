hlsl2x_layer(sema USES syntax ir)
