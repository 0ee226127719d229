# Built only when asked for: cmake --build build --target run-time
find_package(Vulkan QUIET)
find_package(spirv_cross_core QUIET CONFIG)
if(NOT Vulkan_FOUND OR NOT spirv_cross_core_FOUND)
  return()
endif()
add_executable(run-time EXCLUDE_FROM_ALL interface.cpp machine.cpp main.cpp)
hlsl2x_configure(run-time)
# The precompiled headers refer to LLVM's Support library.
target_link_libraries(run-time PRIVATE hlsl2x_support Vulkan::Vulkan spirv-cross-core)
set_target_properties(run-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
