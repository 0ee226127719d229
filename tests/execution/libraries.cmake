find_package(Vulkan REQUIRED)
target_link_libraries(${tests} PRIVATE Vulkan::Vulkan)
target_compile_definitions(${tests} PRIVATE HLSL2X_CXX_COMPILER="${CMAKE_CXX_COMPILER}")
set(shards 2)

# Each further device names its own libraries, in a file that ends in _device.cmake.
file(GLOB device_libraries CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*_device.cmake)
foreach(file ${device_libraries})
  include(${file})
endforeach()
