cmake_minimum_required(VERSION 3.25)
project(example C CXX)

find_package(hlsl2x REQUIRED)

add_executable(from_cpp from_cpp.cpp)
target_link_libraries(from_cpp PRIVATE hlsl2x::hlsl2x)

add_executable(from_c from_c.c)
target_link_libraries(from_c PRIVATE hlsl2x::hlsl2x)

hlsl2x_add_shaders(shaders SOURCES ../lit.hlsl ENTRIES VertexMain PixelMain TARGETS spirv msl OPTIONS -DSHADOWS=1)
