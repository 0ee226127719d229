hlsl2x_llvm_archives(llvm Support Demangle)
hlsl2x_layer(support LIBRARIES ${llvm} Threads::Threads)
