hlsl2x_layer(glsl USES target vulkan)
