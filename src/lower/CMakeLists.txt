hlsl2x_layer(lower USES link)
