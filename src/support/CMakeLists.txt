hlsl2x_llvm_archives(llvm Support Demangle)
hlsl2x_layer(support LIBRARIES ${llvm} FOLDERS platform)
if(HLSL2X_THREADS)
  target_link_libraries(hlsl2x_support PUBLIC Threads::Threads)
endif()
# The system's headers define macros that no other file should see.
file(GLOB for_one_system platform/*_*.cpp)
set_source_files_properties(${for_one_system} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
