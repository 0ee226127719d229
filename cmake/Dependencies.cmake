# What more than one layer needs. A library that only one layer uses is found in that layer's folder.
find_package(Threads REQUIRED)

# LLVM's package matches only its very version, so the range is checked here.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22 /opt/homebrew/opt/llvm)
if(LLVM_VERSION_MAJOR LESS 19)
  message(FATAL_ERROR "hlsl2x needs LLVM 19 or later, and found ${LLVM_VERSION}; set LLVM_DIR to another")
elseif((HLSL2X_DXIL OR HLSL2X_EDITOR) AND NOT LLVM_VERSION_MAJOR EQUAL 22)
  message(FATAL_ERROR "DXIL and the language server need LLVM 22, and this is ${LLVM_VERSION}; set LLVM_DIR to "
                      "another, or build without them: -DHLSL2X_DXIL=OFF -DHLSL2X_EDITOR=OFF")
endif()

# The libraries to link for these components of LLVM, in the order given.
function(hlsl2x_llvm_archives result)
  if(NOT TARGET LLVMSupport)
    # Some distributions have only the one shared library.
    set(${result} LLVM PARENT_SCOPE)
    return()
  endif()
  list(TRANSFORM ARGN PREPEND LLVM OUTPUT_VARIABLE libraries)
  # The imported targets would bring in much that we do not use, and on Linux shared libraries among it.
  list(TRANSFORM libraries REPLACE "(.+)" "$<TARGET_FILE:\\1>")
  if(NOT LINUX AND "Support" IN_LIST ARGN)
    get_target_property(system LLVMSupport INTERFACE_LINK_LIBRARIES)
    list(APPEND libraries ${system})
  endif()
  set(${result} ${libraries} PARENT_SCOPE)
endfunction()
