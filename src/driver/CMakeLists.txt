hlsl2x_layer(driver USES routes glsl msl wgsl spirv reflect sema)
if(HLSL2X_DXIL)
  target_link_libraries(hlsl2x_driver PUBLIC hlsl2x_dxil)
endif()
set_source_files_properties(version.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                                                   COMPILE_DEFINITIONS HLSL2X_VERSION="${PROJECT_VERSION}")
