# The shared library. It holds its dependencies and exports only include/hlsl2x, so that it cannot clash with another
# copy of LLVM or glslang in the same process.
add_library(hlsl2x_library SHARED
  $<TARGET_OBJECTS:hlsl2x_pipeline> $<TARGET_OBJECTS:hlsl2x_driver> $<TARGET_OBJECTS:hlsl2x_reflect>)
add_library(hlsl2x::hlsl2x ALIAS hlsl2x_library)
# Debian's archive of ANTLR is not position-independent. With the shared runtime named first, nothing is taken from it.
cmake_path(GET HLSL2X_ANTLR_LIBRARY PARENT_PATH antlr_folder)
find_library(HLSL2X_SHARED_ANTLR antlr4-runtime HINTS ${antlr_folder} REQUIRED)
target_link_libraries(hlsl2x_library PRIVATE ${HLSL2X_SHARED_ANTLR} hlsl2x_pipeline)
target_include_directories(hlsl2x_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(hlsl2x_library INTERFACE cxx_std_20)
set_target_properties(hlsl2x_library PROPERTIES
  OUTPUT_NAME hlsl2x EXPORT_NAME hlsl2x LINKER_LANGUAGE CXX WINDOWS_EXPORT_ALL_SYMBOLS ON
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
  target_link_options(hlsl2x_library PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:--gc-sections,--no-undefined,--no-as-needed)
endif()
