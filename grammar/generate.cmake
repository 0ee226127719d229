# Generates the parser: cmake -DANTLR=... -DGRAMMAR=... -DTOKENS=... -DOUTPUT=... -P generate.cmake

# The vocabulary numbers the tokens as TokenKind does.
set(number 0)
set(vocabulary "")
file(READ ${TOKENS} table)
string(REPLACE ";" "@semicolon@" table "${table}")
string(REPLACE "[" "@open@" table "${table}")
string(REPLACE "]" "@close@" table "${table}")
string(REGEX MATCHALL "\n(TOKEN|PUNCTUATOR|KEYWORD)\\([^\n]*" rows "${table}")
foreach(row IN LISTS rows)
  math(EXPR number "${number} + 1")
  string(REGEX MATCH "([A-Z]+)\\(([A-Za-z]+)(, \"(.*)\")?" row "${row}")
  set(form ${CMAKE_MATCH_1})
  set(spelling "${CMAKE_MATCH_4}")
  string(REGEX REPLACE "([a-z])([A-Z])" "\\1_\\2" name ${CMAKE_MATCH_2})
  string(TOUPPER ${name} name)
  if(form STREQUAL "TOKEN")
    string(APPEND vocabulary "${name}=${number}\n")
  else()
    string(APPEND vocabulary "${form}_${name}=${number}\n'${spelling}'=${number}\n")
  endif()
endforeach()
string(REPLACE "@semicolon@" ";" vocabulary "${vocabulary}")
string(REPLACE "@open@" "[" vocabulary "${vocabulary}")
string(REPLACE "@close@" "]" vocabulary "${vocabulary}")
file(WRITE ${OUTPUT}/raw/HlslTokens.tokens "${vocabulary}")

cmake_path(GET GRAMMAR PARENT_PATH folder)
cmake_path(GET GRAMMAR FILENAME grammar)
execute_process(COMMAND ${ANTLR} -Dlanguage=Cpp -Werror -no-listener -package hlsl2x::syntax -lib ${OUTPUT}/raw
                        -o ${OUTPUT}/raw ${grammar} WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)

file(READ ${OUTPUT}/raw/HlslParser.cpp parser)
if(parser MATCHES "adaptivePredict")
  message(FATAL_ERROR "One token must decide every choice in ${grammar}: see adaptivePredict in ${OUTPUT}/raw")
endif()

# Another version of ANTLR may write other code, and an edit that no longer applied would go unnoticed.
function(edit variable purpose pattern replacement)
  string(REGEX REPLACE "${pattern}" "${replacement}" edited "${${variable}}")
  if(edited STREQUAL "${${variable}}")
    message(FATAL_ERROR "The edit that ${purpose} does not apply to what this version of ANTLR wrote in ${OUTPUT}/raw")
  endif()
  set(${variable} "${edited}" PARENT_SCOPE)
endfunction()

# The parser's base class is ours, not the runtime's Parser. Without these edits the code does not compile.
file(READ ${OUTPUT}/raw/HlslParser.h header)
edit(header "drops 'override'" " override" "")
edit(parser "makes no interpreter" "\n  _interpreter = new[^\n]*" "")
edit(parser "deletes no interpreter" "\n  delete _interpreter[^\n]*" "")

# Only prediction needs the grammar's automaton and its name tables, and building them would take longer at start-up
# than parsing a small shader does. These edits change only the speed.
if(NOT KEEP_TABLES)
  edit(parser "builds no automaton" "HlslParser::Initializer HlslParser::_init;" "")
  foreach(table rule literal symbolic)
    edit(parser "empties the ${table} names" "(HlslParser::_${table}Names) = {\n(  [^\n]*\n)*};" "\\1;")
  endforeach()
endif()

file(WRITE ${OUTPUT}/HlslParser.cpp "${parser}")
file(WRITE ${OUTPUT}/HlslParser.h "${header}")
