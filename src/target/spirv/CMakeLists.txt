hlsl2x_layer(spirv USES vulkan)
