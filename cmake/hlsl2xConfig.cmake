# Gives hlsl2x::hlsl2x (the library), hlsl2x::program and hlsl2x_add_shaders().
include(${CMAKE_CURRENT_LIST_DIR}/hlsl2xTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddShaders.cmake)
