# For macOS on Apple silicon, with Zig's Clang, which brings the system's headers. tools/cross puts it on PATH.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos)
set(CMAKE_ASM_COMPILER zig cc -target aarch64-macos)
foreach(language C CXX)
  # Unasked, Zig adds debug information, and a sanitizer to code that is not optimised.
  set(CMAKE_${language}_FLAGS_INIT "-g0 -fno-sanitize=undefined")
endforeach()
find_program(CMAKE_AR llvm-ar-22 REQUIRED)
find_program(CMAKE_RANLIB llvm-ranlib-22 REQUIRED)
# CMake gives strip options that only Apple's takes, so the linker leaves the local symbols out. It ignores -s.
set(CMAKE_STRIP "" CACHE FILEPATH "")
set(CMAKE_EXE_LINKER_FLAGS_INIT -Wl,-x)
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-x)
find_program(CMAKE_LIBTOOL llvm-libtool-darwin-22 REQUIRED)
find_program(CMAKE_INSTALL_NAME_TOOL llvm-install-name-tool-22 REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)
