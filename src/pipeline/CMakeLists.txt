hlsl2x_layer(pipeline USES driver)
