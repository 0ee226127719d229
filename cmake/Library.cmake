# The shared library. It holds its dependencies and exports only include/hlsl2x, so that it cannot clash with another
# copy of LLVM or glslang in the same process.
add_library(hlsl2x_library SHARED
  $<TARGET_OBJECTS:hlsl2x_pipeline> $<TARGET_OBJECTS:hlsl2x_driver> $<TARGET_OBJECTS:hlsl2x_reflect>)
add_library(hlsl2x::hlsl2x ALIAS hlsl2x_library)
target_link_libraries(hlsl2x_library PRIVATE hlsl2x_pipeline)
target_include_directories(hlsl2x_library INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_features(hlsl2x_library INTERFACE cxx_std_20)
set_target_properties(hlsl2x_library PROPERTIES
  OUTPUT_NAME hlsl2x EXPORT_NAME hlsl2x LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(LINUX)
  target_link_options(hlsl2x_library PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map LINKER:--gc-sections,--no-undefined,--no-as-needed)
elseif(APPLE)
  # Zig's linker cannot choose the exports.
  include(CheckLinkerFlag)
  set(exports LINKER:-exported_symbols_list,${CMAKE_CURRENT_LIST_DIR}/exports.txt)
  check_linker_flag(CXX ${exports} HLSL2X_LINKER_CHOOSES_EXPORTS)
  if(HLSL2X_LINKER_CHOOSES_EXPORTS)
    target_link_options(hlsl2x_library PRIVATE ${exports})
  endif()
elseif(WIN32)
  # The names that MSVC would give, whichever compiler builds it. The program has the PDB of this name.
  set_target_properties(hlsl2x_library PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib PDB_NAME libhlsl2x)
endif()
