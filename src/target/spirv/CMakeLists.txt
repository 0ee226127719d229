find_path(HLSL2X_SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)

# In the order of linking. The packages' own CMake files name shared libraries, or are missing.
set(archives "")
foreach(name SPIRV-Tools-link SPIRV-Tools-opt SPIRV-Tools spirv-cross-msl spirv-cross-glsl spirv-cross-core)
  find_library(HLSL2X_${name} NAMES ${CMAKE_STATIC_LIBRARY_PREFIX}${name}${CMAKE_STATIC_LIBRARY_SUFFIX} ${name} REQUIRED)
  list(APPEND archives ${HLSL2X_${name}})
endforeach()

hlsl2x_layer(spirv USES lower LIBRARIES ${archives})
target_include_directories(hlsl2x_spirv SYSTEM PUBLIC ${HLSL2X_SPIRV_HEADERS})
