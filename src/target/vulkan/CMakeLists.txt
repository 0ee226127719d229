find_package(SPIRV-Headers REQUIRED CONFIG GLOBAL)

hlsl2x_layer(vulkan USES lower LIBRARIES SPIRV-Headers::SPIRV-Headers)
