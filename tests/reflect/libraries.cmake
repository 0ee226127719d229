find_file(HLSL2X_VULKAN_REGISTRY vulkan/registry/vk.xml PATHS /usr/share NO_CMAKE_FIND_ROOT_PATH)
find_file(HLSL2X_SPIRV_GRAMMAR spirv/unified1/spirv.core.grammar.json)
target_compile_definitions(${tests} PRIVATE HLSL2X_CXX_COMPILER="${CMAKE_CXX_COMPILER}"
  HLSL2X_VULKAN_REGISTRY="${HLSL2X_VULKAN_REGISTRY}" HLSL2X_SPIRV_GRAMMAR="${HLSL2X_SPIRV_GRAMMAR}")
