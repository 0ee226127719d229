# What more than one layer needs. A library that only one layer uses is found in that layer's folder.
find_package(Threads REQUIRED)
find_package(LLVM 22.1 REQUIRED CONFIG HINTS /usr/lib/llvm-22)

# LLVM's imported targets name shared system libraries for features that we do not use, so name the archives alone.
function(hlsl2x_llvm_archives result)
  list(TRANSFORM ARGN PREPEND ${LLVM_LIBRARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}LLVM)
  list(TRANSFORM ARGN APPEND ${CMAKE_STATIC_LIBRARY_SUFFIX})
  set(${result} ${ARGN} PARENT_SCOPE)
endfunction()
