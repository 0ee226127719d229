cmake_minimum_required(VERSION 3.25)
project(hlsl2x VERSION 0.1.0 DESCRIPTION "HLSL to GLSL, MSL, SPIR-V and DXIL" LANGUAGES C CXX)

option(HLSL2X_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HLSL2X_WERROR "Treat compiler warnings as errors" OFF)
option(HLSL2X_PRECOMPILE_HEADERS "Precompile the standard and LLVM headers" ON)
option(HLSL2X_STATIC "Link the program statically, which saves most of its start-up time" ${LINUX})

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

foreach(layer support syntax ir sema link lower target target/spirv target/glsl target/msl target/dxil driver pipeline)
  if(EXISTS ${PROJECT_SOURCE_DIR}/src/${layer}/CMakeLists.txt)
    add_subdirectory(src/${layer})
  endif()
endforeach()
add_subdirectory(tools)

if(HLSL2X_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
