add_dependencies(${tests} hlsl2x)
