# Built only when asked for: cmake --build build --target run-time
find_package(Vulkan QUIET)
if(NOT Vulkan_FOUND)
  return()
endif()
add_executable(run-time EXCLUDE_FROM_ALL interface.cpp machine.cpp main.cpp)
hlsl2x_configure(run-time)
# The precompiled headers refer to LLVM's Support library.
target_link_libraries(run-time PRIVATE hlsl2x_support Vulkan::Vulkan ${HLSL2X_spirv-cross-core})
set_target_properties(run-time PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
