hlsl2x_llvm_archives(llvm Support Demangle)
hlsl2x_layer(support LIBRARIES ${llvm} FOLDERS platform)
if(HLSL2X_THREADS)
  target_link_libraries(hlsl2x_support PUBLIC Threads::Threads)
else()
  set_source_files_properties(platform/stack_switch_posix.cpp platform/threads_posix.cpp
                              PROPERTIES COMPILE_DEFINITIONS HLSL2X_NO_THREADS)
endif()
