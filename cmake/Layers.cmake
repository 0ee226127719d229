set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Gives a target the warnings and include paths that all our code shares. TESTS marks a target of tests, which is
# never optimised: that would take longer than running it.
function(hlsl2x_configure target)
  cmake_parse_arguments(PARSE_ARGV 1 is "TESTS" "" "")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers
                                             $<$<BOOL:${HLSL2X_WERROR}>:-Werror> $<$<BOOL:${is_TESTS}>:-O0>)
  endif()
  if(HLSL2X_BUILD_LIBRARY AND NOT MSVC)
    # Spelled out, because CMake would give programs -fPIE, and they could then not share the precompiled header.
    target_compile_options(${target} PRIVATE -fPIC -fvisibility=hidden -fvisibility-inlines-hidden
                                             $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()

  if(NOT HLSL2X_PRECOMPILE_HEADERS)
    return()
  elseif(target STREQUAL "hlsl2x_support")
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h)
  elseif(target STREQUAL "hlsl2x_testing")
    target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.h <gmock/gmock.h>)
  else()
    set(owner hlsl2x_support)
    if(is_TESTS)
      set(owner hlsl2x_testing)
    endif()
    target_precompile_headers(${target} REUSE_FROM ${owner})
  endif()
endfunction()

# Makes the library hlsl2x_NAME of the current folder's sources. USES names the layers that it may include, and
# FOLDERS the subfolders that belong to it.
function(hlsl2x_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES;FOLDERS")
  list(TRANSFORM layer_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${layer_FOLDERS})
  add_library(hlsl2x_${name} STATIC ${sources})
  hlsl2x_configure(hlsl2x_${name})
  list(TRANSFORM layer_USES PREPEND hlsl2x_)
  target_link_libraries(hlsl2x_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
endfunction()
