# The files of LLVM Support that the core calls, for WebAssembly. LLVM's own build would take longer just to configure.
# If the link lacks a symbol, add its file here.
cmake_minimum_required(VERSION 3.25)
project(wasm_llvm LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-w)

# What LLVM's configuration would find out about Emscripten.
string(REGEX MATCHALL "[0-9]+" numbers ${PACKAGE_VERSION})
list(POP_FRONT numbers LLVM_VERSION_MAJOR LLVM_VERSION_MINOR LLVM_VERSION_PATCH)
set(PACKAGE_NAME LLVM)
set(LLVM_HOST_TRIPLE wasm32-unknown-emscripten)
foreach(fact LLVM_ON_UNIX LLVM_HAS_ATOMICS LLVM_UNREACHABLE_OPTIMIZE HAVE_UNISTD_H HAVE_SYSEXITS_H HAVE_SYS_MMAN_H
             HAVE_DLOPEN HAVE_GETPAGESIZE HAVE_ISATTY HAVE_PREAD HAVE_FUTIMENS HAVE_STRERROR_R
             HAVE_STRUCT_STAT_ST_MTIM_TV_NSEC)
  set(${fact} 1)
endforeach()
foreach(header config llvm-config abi-breaking)
  configure_file(${LLVM_SOURCE}/include/llvm/Config/${header}.h.cmake include/llvm/Config/${header}.h)
endforeach()

set(support ABIBreak APFloat APInt CachePruning CommandLine ConvertUTF ConvertUTFWrapper Errno Error ErrorHandling
            FormatVariadic GlobPattern JSON Locale MD5 ManagedStatic MemAlloc MemoryBuffer NativeFormatting Path Process
            Program Signals SmallPtrSet SmallVector SourceMgr StringExtras StringMap StringRef Twine Unicode WithColor
            YAMLParser raw_ostream xxhash)
list(TRANSFORM support REPLACE .+ ${LLVM_SOURCE}/lib/Support/\\0.cpp)
add_library(LLVMSupport STATIC ${support})
target_include_directories(LLVMSupport PRIVATE ${PROJECT_BINARY_DIR}/include ${LLVM_SOURCE}/include)
target_precompile_headers(LLVMSupport PRIVATE <llvm/ADT/STLExtras.h> <llvm/ADT/StringExtras.h> <llvm/Support/Error.h>)

file(CONFIGURE OUTPUT LLVMConfig.cmake CONTENT [[
set(LLVM_VERSION_MAJOR ${LLVM_VERSION_MAJOR})
set(LLVM_INCLUDE_DIRS "${CMAKE_INSTALL_PREFIX}/include" "${LLVM_SOURCE}/include")
# Only a stack trace would call Demangle.
add_library(LLVMSupport STATIC IMPORTED)
add_library(LLVMDemangle ALIAS LLVMSupport)
set_target_properties(LLVMSupport PROPERTIES IMPORTED_LOCATION "${CMAKE_INSTALL_PREFIX}/lib/libLLVMSupport.a"
                                             INTERFACE_LINK_LIBRARIES m)
]])
install(TARGETS LLVMSupport)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/llvm TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/LLVMConfig.cmake DESTINATION lib/cmake/llvm)
