find_program(HLSL2X_ANTLR NAMES antlr4 antlr REQUIRED DOC "ANTLR's parser generator")
find_path(HLSL2X_ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)

set(grammar ${PROJECT_SOURCE_DIR}/grammar)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
add_custom_command(
  OUTPUT ${generated}/HlslParser.cpp ${generated}/HlslParser.h
  COMMAND ${CMAKE_COMMAND} -DANTLR=${HLSL2X_ANTLR} -DGRAMMAR=${grammar}/HlslParser.g4
          -DTOKENS=${CMAKE_CURRENT_SOURCE_DIR}/tokens.def -DOUTPUT=${generated} -P ${grammar}/generate.cmake
  DEPENDS ${grammar}/HlslParser.g4 ${grammar}/generate.cmake tokens.def
  COMMENT "Generating the parser")
add_custom_target(hlsl2x_grammar DEPENDS ${generated}/HlslParser.cpp)

# The headers that any shader may include. Each file is named as it is included, with ".hlsl" added.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/headers headers/*.hlsl)
set(rows "")
foreach(header IN LISTS headers)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS headers/${header})
  file(READ headers/${header} text)
  string(REGEX REPLACE "\\.hlsl$" "" name ${header})
  string(APPEND rows "{\"${name}\", R\"hlsl(${text})hlsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${generated}/builtin_headers.inc CONTENT "@rows@" @ONLY)

hlsl2x_layer(syntax USES support)
add_dependencies(hlsl2x_syntax hlsl2x_grammar)
target_sources(hlsl2x_syntax PRIVATE ${generated}/HlslParser.cpp)
target_include_directories(hlsl2x_syntax SYSTEM PRIVATE ${HLSL2X_ANTLR_INCLUDE_DIR} ${generated})
# cmake/deferred_start.ld.in names their objects.
set_source_files_properties(${generated}/HlslParser.cpp parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(NOT MSVC)
  set_source_files_properties(${generated}/HlslParser.cpp PROPERTIES COMPILE_OPTIONS -w)
endif()
