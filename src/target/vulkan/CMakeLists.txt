find_path(HLSL2X_SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)

hlsl2x_layer(vulkan USES lower)
target_include_directories(hlsl2x_vulkan SYSTEM PUBLIC ${HLSL2X_SPIRV_HEADERS})
