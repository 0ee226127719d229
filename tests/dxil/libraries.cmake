hlsl2x_llvm_archives(readers Object IRReader BitReader AsmParser MCParser TextAPI MC DebugInfoDWARFLowLevel)
target_link_libraries(${tests} PRIVATE ${readers} hlsl2x_dxil)
