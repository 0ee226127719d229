find_package(CLI11 2.1 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS hlsl2x/*.cpp)
add_executable(hlsl2x ${sources})
add_executable(hlsl2x::program ALIAS hlsl2x)
hlsl2x_configure(hlsl2x)
target_link_libraries(hlsl2x PRIVATE hlsl2x_pipeline CLI11::CLI11)
# cmake/deferred_start.ld.in names its object.
set_source_files_properties(hlsl2x/native_command.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(HLSL2X_EDITOR)
  add_subdirectory(hlsl2x/lsp)
  target_link_libraries(hlsl2x PRIVATE hlsl2x_lsp)
  set_source_files_properties(hlsl2x/lsp_action.cpp PROPERTIES COMPILE_DEFINITIONS HLSL2X_HAS_EDITOR
                              SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endif()
set_target_properties(hlsl2x PROPERTIES EXPORT_NAME program RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(LINUX)
  target_link_options(hlsl2x PRIVATE LINKER:--gc-sections)
endif()
if(HLSL2X_STATIC)
  target_link_options(hlsl2x PRIVATE -static)
  if(CMAKE_EXE_LINKER_FLAGS MATCHES "lld")
    # Keeps the libraries' static initialisers on a few pages, which GNU ld does unasked.
    target_link_options(hlsl2x PRIVATE LINKER:-z,keep-text-section-prefix)
    # Merging strings would scatter ours among LLVM's, over pages that each start must then map.
    target_link_options(hlsl2x PRIVATE LINKER:-O0)
    if(CMAKE_BUILD_TYPE STREQUAL "Release" AND NOT CMAKE_CROSSCOMPILING)
      # This drops the libraries' debug information. Where the huge pages below are not used, it also speeds up each
      # start: Linux caches a file that is written in larger pieces than one that lld has filled through a mapping.
      add_custom_command(TARGET hlsl2x POST_BUILD COMMAND ${CMAKE_STRIP} --strip-debug $<TARGET_FILE:hlsl2x>)
    endif()
    # A static program registers its unwind tables, and the first exception sorts them all, which takes several times
    # as long as a small compile. With these weak references null, the unwinder uses the linker's sorted table.
    target_link_options(hlsl2x PRIVATE
      LINKER:--eh-frame-hdr,--defsym=__register_frame_info=0,--defsym=__deregister_frame_info=0)
    # The functions that a compile runs lie together, on a quarter of the pages. tools/order-functions writes the list.
    set(order ${PROJECT_SOURCE_DIR}/cmake/function_order.txt)
    target_link_options(hlsl2x PRIVATE LINKER:--symbol-ordering-file=${order},--no-warn-symbol-ordering)
    set_property(TARGET hlsl2x APPEND PROPERTY LINK_DEPENDS ${order})
    if(LINUX AND CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      # Without this, a program that has been read back from disk takes a fifth longer for a small shader.
      set(huge_pages ${PROJECT_SOURCE_DIR}/src/support/platform/static_program/huge_code_pages.cpp)
      target_sources(hlsl2x PRIVATE ${huge_pages})
      set_source_files_properties(${huge_pages} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
      set(layout ${PROJECT_SOURCE_DIR}/cmake/huge_code_pages.ld)
      # A huge page is mapped in one step only if it lies in one segment, and is aligned both there and in the file.
      target_link_options(hlsl2x PRIVATE
        LINKER:--no-rosegment,-zmax-page-size=0x200000,-zseparate-code,--script=${layout})
      set_property(TARGET hlsl2x APPEND PROPERTY LINK_DEPENDS ${layout})
      # Writing leaves the file cached in small pages, so drop them. That needs GNU's dd, and changes only the speed.
      add_custom_command(TARGET hlsl2x POST_BUILD VERBATIM COMMAND
        dd if=/dev/null of=$<TARGET_FILE:hlsl2x> oflag=nocache conv=notrunc,fdatasync count=0 status=none || true)
    endif()
    # With nothing to defer the section would be empty, and lld would not count it as read-only after relocation.
    if(HLSL2X_DEFER_START AND (HLSL2X_DXIL OR HLSL2X_GLSLANG OR HLSL2X_SPIRV_TOOLS))
      set(script ${CMAKE_CURRENT_BINARY_DIR}/deferred_start.ld)
      include(${PROJECT_SOURCE_DIR}/cmake/UnusedLlvmOptions.cmake)
      configure_file(${PROJECT_SOURCE_DIR}/cmake/deferred_start.ld.in ${script}.in @ONLY)
      file(GENERATE OUTPUT ${script} INPUT ${script}.in)
      target_link_options(hlsl2x PRIVATE LINKER:-T,${script})
      set_property(TARGET hlsl2x APPEND PROPERTY LINK_DEPENDS ${script})
    endif()
  endif()
endif()

if(EMSCRIPTEN)
  add_subdirectory(web)
  return()
endif()

# Under this name the program takes DXC's command line.
add_custom_command(TARGET hlsl2x POST_BUILD WORKING_DIRECTORY $<TARGET_FILE_DIR:hlsl2x>
  COMMAND ${CMAKE_COMMAND} -E $<IF:$<BOOL:${WIN32}>,copy,create_symlink> $<TARGET_FILE_NAME:hlsl2x>
          hlsl2x-dxc${CMAKE_EXECUTABLE_SUFFIX})

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(run-time)
endif()
