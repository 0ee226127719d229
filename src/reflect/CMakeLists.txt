hlsl2x_layer(reflect USES link)
