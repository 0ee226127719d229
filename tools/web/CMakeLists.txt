# With Emscripten: one hlsl2x.wasm, and two modules that load it. The one in node/ gives it node's files; the one in
# browser/ gives it none, and runs anywhere.
set(folder ${PROJECT_BINARY_DIR}/web)
set(header ${PROJECT_SOURCE_DIR}/include/hlsl2x/hlsl2x.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} declarations)
string(REGEX MATCHALL "hlsl2x_[a-z_]+\\(" functions "${declarations}")
list(TRANSFORM functions REPLACE "(.+)\\(" "_\\1")
list(JOIN functions , functions)

# The loaders' own hook for a module that is already compiled, instantiateWasm, works only asynchronously.
file(CONFIGURE OUTPUT instantiate.js CONTENT [[
instantiateSync = (file, imports) => [new WebAssembly.Instance(Module['compiled'], imports)];
]])

# From -O2 on, each link would run wasm-opt and rename the imports in its own way.
set(shared -O1 -sASSERTIONS=0 -sMODULARIZE -sWASM_ASYNC_COMPILATION=0 -sDYNAMIC_EXECUTION=0 -sINVOKE_RUN=0
           -sALLOW_MEMORY_GROWTH -sALLOW_TABLE_GROWTH -sSTACK_SIZE=1MB -sEXPORTED_FUNCTIONS=_main,_malloc,_free,${functions}
           --pre-js=${CMAKE_CURRENT_BINARY_DIR}/instantiate.js)
set(methods HEAPU8,HEAPU32,addFunction)

# As an ES module, this one could not make an instance synchronously.
target_link_options(hlsl2x PRIVATE ${shared} --profiling-funcs -sENVIRONMENT=node -sNODERAWFS
                    -sEXPORTED_RUNTIME_METHODS=${methods},callMain,FS,ENV)
set_target_properties(hlsl2x PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder}/node)

add_executable(hlsl2x_web $<TARGET_OBJECTS:hlsl2x>)
target_link_libraries(hlsl2x_web PRIVATE hlsl2x_pipeline)
target_link_options(hlsl2x_web PRIVATE ${shared} -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
                    -sEXPORTED_RUNTIME_METHODS=${methods})
set_target_properties(hlsl2x_web PROPERTIES OUTPUT_NAME hlsl2x SUFFIX .mjs RUNTIME_OUTPUT_DIRECTORY ${folder}/browser
                                            LINKER_LANGUAGE CXX)

find_program(HLSL2X_WASM_OPT wasm-opt REQUIRED)
set(features exception-handling bulk-memory sign-ext mutable-globals nontrapping-float-to-int multivalue reference-types)
list(TRANSFORM features PREPEND --enable-)
# In the order of their names, the instances of a template lie together, and compress better.
add_custom_command(OUTPUT ${folder}/hlsl2x.wasm DEPENDS hlsl2x COMMENT "Optimising hlsl2x.wasm"
  COMMAND ${HLSL2X_WASM_OPT} ${features} -Oz --zero-filled-memory --reorder-functions-by-name --strip-debug
          ${folder}/node/hlsl2x.wasm -o ${folder}/hlsl2x.wasm)
add_custom_target(hlsl2x_wasm ALL DEPENDS ${folder}/hlsl2x.wasm)
