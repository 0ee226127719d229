set(shards 2)
set_source_files_properties(golden/golden_test.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS LLVM_ASSEMBLER="${LLVM_TOOLS_BINARY_DIR}/llvm-as")
add_custom_target(refresh-goldens ${CMAKE_COMMAND} -E env HLSL2X_REFRESH=1 $<TARGET_FILE:${tests}> --gtest_brief=1
                  USES_TERMINAL)
