# The library is loaded by its file's name, as an engine loads it. LLVM's readers check its listings.
add_dependencies(${tests} hlsl2x_dxcompiler)
hlsl2x_llvm_archives(readers BitReader AsmParser)
target_link_libraries(${tests} PRIVATE ${readers} hlsl2x_dxil)
