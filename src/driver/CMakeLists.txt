hlsl2x_layer(driver USES dxil glsl msl spirv reflect sema)
set_source_files_properties(version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                                                   COMPILE_DEFINITIONS HLSL2X_VERSION="${PROJECT_VERSION}")
