set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

# Gives a target the warnings and include paths that all our code shares. TESTS marks a target of tests, which is
# never optimised: that would take longer than running it.
function(hlsl2x_configure target)
  cmake_parse_arguments(PARSE_ARGV 1 is "TESTS" "" "")
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_include_directories(${target} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
  if(MSVC)
    target_compile_options(${target} PRIVATE /W3 /permissive- /utf-8 /Zc:__cplusplus /bigobj /fp:precise
                                             $<$<CXX_COMPILER_ID:MSVC>:/Zc:preprocessor>)
    # GCC's -Wall -Wextra do not warn of narrowing or of the C library's standard names either.
    target_compile_options(${target} PRIVATE /wd4018 /wd4146 /wd4244 /wd4251 /wd4267 /wd4275 /wd4996)
  else()
    # A fused multiply and add, which Arm has, would change folded constants.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off
                                             $<$<BOOL:${HLSL2X_WERROR}>:-Werror> $<$<BOOL:${is_TESTS}>:-O0>)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX $<$<BOOL:${HLSL2X_BUILD_LIBRARY}>:HLSL2X_EXPORTS>)
    # Each check of the stack reads a thread-local variable, which emulation would make a call.
    target_compile_options(${target} PRIVATE $<$<AND:$<BOOL:${MINGW}>,$<CXX_COMPILER_ID:Clang>>:-fno-emulated-tls>)
  elseif(HLSL2X_BUILD_LIBRARY)
    # Spelled out, because CMake would give programs -fPIE, and they could then not share the precompiled header.
    target_compile_options(${target} PRIVATE -fPIC -fvisibility=hidden -fvisibility-inlines-hidden
                                             $<$<PLATFORM_ID:Linux>:-fno-semantic-interposition>)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  endif()

  # Most of the time for one file goes on the templates that its neighbours instantiate too.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${HLSL2X_UNITY} UNITY_BUILD_BATCH_SIZE 12)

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

# The sources that match the patterns, less those whose names say that they are for another kind of system.
function(hlsl2x_sources result)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "_posix(_test)?[.]cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_windows(_test)?[.]cpp$")
  endif()
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "stack_switch_posix[.]cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_wasm[.]cpp$")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the library hlsl2x_NAME of the current folder's sources. USES names the layers that it may include, and
# FOLDERS the subfolders that belong to it.
function(hlsl2x_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES;FOLDERS")
  list(TRANSFORM layer_FOLDERS APPEND /*.cpp)
  hlsl2x_sources(sources *.cpp ${layer_FOLDERS})
  add_library(hlsl2x_${name} STATIC ${sources})
  hlsl2x_configure(hlsl2x_${name})
  list(TRANSFORM layer_USES PREPEND hlsl2x_)
  target_link_libraries(hlsl2x_${name} PUBLIC ${layer_USES} ${layer_LIBRARIES})
endfunction()
