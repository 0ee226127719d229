find_package(SPIRV-Tools-opt REQUIRED CONFIG)
find_package(SPIRV-Tools-link REQUIRED CONFIG)
find_package(glslang REQUIRED CONFIG)

hlsl2x_layer(glsl USES target spirv LIBRARIES glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
