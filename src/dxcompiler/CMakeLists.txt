# DXC's library. Like libhlsl2x it holds all that it needs, so that it can be copied beside an engine.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(hlsl2x_dxcompiler SHARED ${sources})
hlsl2x_configure(hlsl2x_dxcompiler)
target_link_libraries(hlsl2x_dxcompiler PRIVATE hlsl2x_pipeline)
set_target_properties(hlsl2x_dxcompiler PROPERTIES OUTPUT_NAME dxcompiler DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}> RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}>)
if(LINUX)
  target_link_options(hlsl2x_dxcompiler PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                                                LINKER:--gc-sections,--no-undefined,--no-as-needed)
elseif(HLSL2X_LINKER_CHOOSES_EXPORTS)
  target_link_options(hlsl2x_dxcompiler PRIVATE "LINKER:-exported_symbol,_DxcCreateInstance*")
elseif(WIN32)
  target_link_libraries(hlsl2x_dxcompiler PRIVATE ole32)
  set_target_properties(hlsl2x_dxcompiler PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
endif()

if(HLSL2X_INSTALL)
  # In a folder that no loader searches, so that it takes the place of nobody's DXC by accident.
  set(folder ${CMAKE_INSTALL_LIBDIR}/hlsl2x/dxcompiler)
  install(TARGETS hlsl2x_dxcompiler LIBRARY DESTINATION ${folder} RUNTIME DESTINATION ${folder}
                                    ARCHIVE DESTINATION ${folder})
endif()
