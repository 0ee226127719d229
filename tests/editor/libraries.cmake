target_link_libraries(${tests} PRIVATE hlsl2x_editor)
