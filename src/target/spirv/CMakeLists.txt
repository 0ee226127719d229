hlsl2x_layer(spirv USES target vulkan)
