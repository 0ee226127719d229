hlsl2x_llvm_archives(protocol SupportLSP Support)
hlsl2x_layer(lsp USES editor LIBRARIES ${protocol})
