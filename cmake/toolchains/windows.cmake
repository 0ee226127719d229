# For Windows on x86-64, from Debian: Clang with MinGW's headers and libraries. tools/cross uses it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(triple x86_64-w64-mingw32)
set(CMAKE_C_COMPILER clang-22)
set(CMAKE_CXX_COMPILER clang++-22)
set(CMAKE_RC_COMPILER ${triple}-windres)
foreach(language C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET ${triple})
endforeach()

# Debian has two builds of libstdc++, and only the one named "posix" has threads.
file(GLOB gcc /usr/lib/gcc/${triple}/*-posix)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${gcc}/include/c++ ${gcc}/include/c++/${triple})
# It keeps the state of std::call_once in GCC's kind of thread-local variable.
set(CMAKE_CXX_FLAGS_INIT "-nostdinc++ -femulated-tls")
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static -pthread -L${gcc}")
endforeach()

include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)
