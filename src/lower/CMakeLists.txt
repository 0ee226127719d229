hlsl2x_layer(lower USES link FOLDERS analysis buffers calls entry expressions finish handles textures)
