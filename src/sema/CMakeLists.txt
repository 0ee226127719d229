hlsl2x_layer(sema USES syntax ir)

# In these, ExprKind and StmtKind are the syntax tree's. In the others they are the typed tree's.
set_source_files_properties(calls.cpp decltype.cpp expressions.cpp spelling.cpp statements.cpp switches.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
