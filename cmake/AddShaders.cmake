# hlsl2x_add_shaders(NAME SOURCES FILE... TARGETS TARGET... [ENTRIES NAME...] [OPTIONS WORD...] [REFLECT] [HEADERS]
#                    [OUTPUT_DIRECTORY FOLDER])
# hlsl2x_add_shaders(NAME MANIFEST FILE [OUTPUT_DIRECTORY FOLDER])
#
# Adds the target NAME, part of ALL, which compiles shaders. docs/pipeline.md describes it.
function(hlsl2x_add_shaders name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REFLECT;HEADERS" "MANIFEST;OUTPUT_DIRECTORY" "SOURCES;TARGETS;ENTRIES;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "hlsl2x_add_shaders: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY ${name})
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

  if(arg_MANIFEST)
    # Always run: only hlsl2x knows what the manifest's patterns match now, and its cache makes that quick.
    add_custom_target(${name} ALL hlsl2x::program build "${arg_MANIFEST}" --quiet -o "${arg_OUTPUT_DIRECTORY}"
                      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
    return()
  elseif(NOT arg_SOURCES OR NOT arg_TARGETS)
    message(FATAL_ERROR "hlsl2x_add_shaders needs either MANIFEST, or SOURCES and TARGETS")
  endif()

  if(NOT arg_ENTRIES)
    set(arg_ENTRIES -)
  endif()
  set(all_outputs)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source)
    foreach(entry IN LISTS arg_ENTRIES)
      foreach(target IN LISTS arg_TARGETS)
        _hlsl2x_add_compile("${source}" ${entry} ${target} outputs)
        list(APPEND all_outputs ${outputs})
      endforeach()
    endforeach()
  endforeach()
  add_custom_target(${name} ALL DEPENDS ${all_outputs})
  set_target_properties(${name} PROPERTIES HLSL2X_OUTPUTS "${all_outputs}")
endfunction()

# One compile. It reads the arg_ variables of its caller.
function(_hlsl2x_add_compile source entry target result)
  set(targets vulkan-glsl glsl essl msl spirv dxil llvm wgsl)
  set(extensions vk.glsl glsl essl metal spv dxil ll wgsl)
  list(FIND targets ${target} index)
  if(index EQUAL -1)
    message(FATAL_ERROR "hlsl2x_add_shaders: '${target}' is not one of ${targets}")
  endif()
  list(GET extensions ${index} extension)

  cmake_path(GET source STEM LAST_ONLY stem)
  set(words --target ${target} ${arg_OPTIONS})
  if(NOT entry STREQUAL "-")
    string(APPEND stem .${entry})
    list(APPEND words --entry ${entry})
  endif()
  set(code "${arg_OUTPUT_DIRECTORY}/${stem}.${extension}")
  set(outputs "${code}")
  if(arg_REFLECT)
    list(APPEND outputs "${code}.json")
    list(APPEND words --reflect "${code}.json")
  endif()
  if(arg_HEADERS)
    list(APPEND outputs "${code}.h")
    list(APPEND words --header "${code}.h" --header-namespace "${stem}.${extension}" --header-embed)
  endif()

  add_custom_command(OUTPUT ${outputs}
    COMMAND hlsl2x::program "${source}" -o "${code}" ${words} --depfile "${code}.d" --depfile-target "${code}"
    DEPENDS "${source}" $<TARGET_FILE:hlsl2x::program> DEPFILE "${code}.d"
    COMMENT "Compiling ${stem}.${extension}" VERBATIM)
  set(${result} ${outputs} PARENT_SCOPE)
endfunction()
