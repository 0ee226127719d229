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
# Where no alternative fits, the token reader may supply what is missing, and the choice is then made again.
string(REPLACE "switch (_input->LA(1))" "for (bool again = true; std::exchange(again, false);) switch (_input->LA(1))"
       parser "${parser}")
string(REPLACE "throw NoViableAltException(this)" "mendChoice(), again = true" parser "${parser}")
if(parser MATCHES "adaptivePredict")
  message(FATAL_ERROR "One token must decide every choice in ${grammar}: see adaptivePredict in ${OUTPUT}/raw")
endif()

# Sets `result` to the place in `text` where `landmark` is. Further arguments go to string(FIND).
function(locate result text landmark)
  string(FIND "${${text}}" "${landmark}" place ${ARGN})
  if(place EQUAL -1)
    message(FATAL_ERROR "This version of ANTLR wrote no '${landmark}' in the ${text} in ${OUTPUT}/raw")
  endif()
  set(${result} ${place} PARENT_SCOPE)
endfunction()

# Only the rules are kept. Around them stand the grammar's automaton and its name tables, which only prediction needs,
# which differ with ANTLR's version, and which would take longer to build at start-up than a small shader to parse.
locate(start parser "//-----------------")
locate(end parser "  return _localctx;" REVERSE)
math(EXPR length "${end} - ${start}")
string(SUBSTRING "${parser}" ${start} ${length} rules)
file(WRITE ${OUTPUT}/HlslParser.cpp "#include \"HlslParser.h\"\n\n"
  "using namespace hlsl2x::syntax;\nusing namespace antlr4;\n\n${rules}  return _localctx;\n}\n")

file(READ ${OUTPUT}/raw/HlslParser.h header)
string(REPLACE "\r" "" header "${header}")
string(REPLACE "explicit HlslParser(" "HlslParser(" header "${header}")
locate(start header "  HlslParser(")
string(SUBSTRING "${header}" 0 ${start} constants)
string(SUBSTRING "${header}" ${start} -1 header)
locate(start header "  class ")
locate(end header "private:" REVERSE)
math(EXPR length "${end} - ${start}")
string(SUBSTRING "${header}" ${start} ${length} rules)
# The parser's base classes are ours, not the runtime's.
string(REPLACE " override" "" rules "${rules}")
file(WRITE ${OUTPUT}/HlslParser.h "${constants}${rules}};\n\n}  // namespace hlsl2x::syntax\n")
