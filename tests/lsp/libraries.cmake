target_link_libraries(${tests} PRIVATE hlsl2x_lsp)
add_dependencies(${tests} hlsl2x)
