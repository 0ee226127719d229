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

# Only prediction needs the grammar's automaton, its name tables and the runtime's Parser class. Building the first two
# and linking the third would each cost more at start-up than parsing a small shader does.
string(REGEX REPLACE "\n  (_interpreter = new|delete _interpreter|HlslParser::initialize)[^\n]*" "" parser "${parser}")
string(REPLACE "HlslParser::Initializer HlslParser::_init;" "" parser "${parser}")
string(REGEX REPLACE "(HlslParser::_(rule|literal|symbolic)Names) = {\n(  [^\n]*\n)*};" "\\1;" parser "${parser}")
file(WRITE ${OUTPUT}/HlslParser.cpp "${parser}")
file(READ ${OUTPUT}/raw/HlslParser.h header)
string(REPLACE " override" "" header "${header}")
file(WRITE ${OUTPUT}/HlslParser.h "${header}")
