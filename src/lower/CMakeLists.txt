hlsl2x_layer(lower USES link FOLDERS analysis bounds buffers calls entry expressions finish handles lanes rays textures)
