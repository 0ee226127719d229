target_compile_definitions(${tests} PRIVATE HLSL2X_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
