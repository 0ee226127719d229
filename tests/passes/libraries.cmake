add_custom_target(refresh-passes ${CMAKE_COMMAND} -E env HLSL2X_REFRESH=1 $<TARGET_FILE:${tests}> --gtest_brief=1
                  USES_TERMINAL)
if(TARGET refresh-goldens)
  add_dependencies(refresh-goldens refresh-passes)
endif()
