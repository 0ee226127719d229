# Each folder X that has sources becomes the GoogleTest program X_tests, linked with the whole compiler.
# An optional X/libraries.cmake may add to the target ${tests}, and may set `shards` to split a slow program
# into that many ctest entries.
find_package(GTest REQUIRED CONFIG)
set(reports ${PROJECT_BINARY_DIR}/Testing/reports)
if(WIN32 AND CMAKE_CROSSCOMPILING)
  # Where wine has this machine's files. GoogleTest takes a path without a drive as a relative one.
  set(drive Z:)
endif()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(hlsl2x_testing STATIC ${support_sources})
hlsl2x_configure(hlsl2x_testing TESTS)
target_include_directories(hlsl2x_testing PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(hlsl2x_testing PUBLIC hlsl2x_pipeline GTest::gmock GTest::gtest_main)
set_source_files_properties(support/paths.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS "HLSL2X_SOURCE_FOLDER=\"${PROJECT_SOURCE_DIR}\";HLSL2X_BUILD_FOLDER=\"${PROJECT_BINARY_DIR}\"")
set_property(SOURCE support/paths.cpp APPEND PROPERTY COMPILE_DEFINITIONS HLSL2X_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)

if(CMAKE_CROSSCOMPILING)
  list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
  foreach(name hlsl2x hlsl2x-dxc)
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/emulated/${name}
         CONTENT "#!/bin/sh\nexec ${emulator} '${PROJECT_BINARY_DIR}/${name}${CMAKE_EXECUTABLE_SUFFIX}' \"$@\"\n"
         FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
  endforeach()
endif()

function(hlsl2x_test_program folder)
  hlsl2x_sources(sources ${folder}/*.cpp)
  if(NOT sources)
    return()
  endif()
  set(tests ${folder}_tests)
  set(shards 1)
  add_executable(${tests} ${sources})
  hlsl2x_configure(${tests} TESTS)
  target_link_libraries(${tests} PRIVATE hlsl2x_testing)
  # Each of these includes the headers of a system or an API, whose macros and names no other file should see.
  list(FILTER sources INCLUDE REGEX "_(windows_test|device|host|context)[.]cpp$|/metal_|/header_names_test")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  file(GLOB extras CONFIGURE_DEPENDS ${folder}/libraries.cmake)
  if(extras)
    include(${extras})
  endif()

  foreach(shard RANGE 1 ${shards})
    set(name ${folder})
    if(shards GREATER 1)
      string(APPEND name .${shard})
    endif()
    math(EXPR index "${shard} - 1")
    add_test(NAME ${name} COMMAND ${tests} --gtest_brief=1 --gtest_output=xml:${drive}${reports}/${name}.xml)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
  endforeach()
endfunction()

file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *)
list(REMOVE_ITEM folders support)
if(NOT TARGET hlsl2x_dxcompiler)
  list(REMOVE_ITEM folders dxcompiler)
endif()
if(NOT HLSL2X_EDITOR)
  list(REMOVE_ITEM folders editor lsp)
endif()
if(NOT HLSL2X_IS_WHOLE)
  # The others check outputs with the parts that are left out.
  set(folders ir parts passes syntax)
elseif(CMAKE_CROSSCOMPILING OR NOT LINUX)
  # These need Mesa's drivers.
  list(REMOVE_ITEM folders drawing execution)
endif()
foreach(folder ${folders})
  hlsl2x_test_program(${folder})
endforeach()

# ctest prints nothing of a program that passes, so the skipped tests are gathered and shown at the end of the run.
file(WRITE ${PROJECT_BINARY_DIR}/CTestCustom.cmake
  "set(CTEST_CUSTOM_PRE_TEST \"\\\"${CMAKE_COMMAND}\\\" -E rm -rf \\\"${reports}\\\"\")\n"
  "set(CTEST_CUSTOM_POST_TEST \"\\\"${CMAKE_COMMAND}\\\" \\\"-DFOLDER=${reports}\\\" "
  "-P \\\"${CMAKE_CURRENT_SOURCE_DIR}/support/show_skipped.cmake\\\"\")\n")

if(HLSL2X_INSTALL AND HLSL2X_BUILD_LIBRARY AND HLSL2X_IS_WHOLE AND NOT HLSL2X_SANITIZERS AND LINUX
   AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
endif()
