include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hlsl2x)
install(TARGETS hlsl2x EXPORT hlsl2xTargets)
install(PROGRAMS $<TARGET_FILE_DIR:hlsl2x>/hlsl2x-dxc${CMAKE_EXECUTABLE_SUFFIX} TYPE BIN)
if(HLSL2X_BUILD_LIBRARY)
  install(TARGETS hlsl2x_library EXPORT hlsl2xTargets)
  install(DIRECTORY include/hlsl2x TYPE INCLUDE)
endif()
install(EXPORT hlsl2xTargets NAMESPACE hlsl2x:: DESTINATION ${package_folder})
write_basic_package_version_file(hlsl2xConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/hlsl2xConfig.cmake cmake/AddShaders.cmake ${PROJECT_BINARY_DIR}/hlsl2xConfigVersion.cmake
        DESTINATION ${package_folder})
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(FILES docs/manifest.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/hlsl2x)

# The program writes its own man page and completions, so that they list exactly its options.
function(hlsl2x_install_manual kind folder name)
  set(file ${PROJECT_BINARY_DIR}/manual/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/manual)
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:hlsl2x>\" manual ${kind} OUTPUT_FILE \"${file}\"
                                COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${file} DESTINATION ${folder})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  hlsl2x_install_manual(man ${CMAKE_INSTALL_MANDIR}/man1 hlsl2x.1)
  hlsl2x_install_manual(bash ${CMAKE_INSTALL_DATADIR}/bash-completion/completions hlsl2x)
  hlsl2x_install_manual(fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d hlsl2x.fish)
endif()

# The notices of what is linked in come from the packages that it was taken from.
set(notices LLVM llvm-22-dev ANTLR libantlr4-runtime-dev glslang glslang-dev SPIRV-Tools spirv-tools
            SPIRV-Headers spirv-headers SPIRV-Cross libspirv-cross-c-shared-dev CLI11 libcli11-dev
            zlib zlib1g-dev zstd libzstd-dev glibc libc6-dev libstdc++ libstdc++6)
while(notices)
  list(POP_FRONT notices library package)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${library}.txt)
  else()
    install(CODE "message(WARNING \"Add the licence of ${library} before passing this on; it was not found.\")")
  endif()
endwhile()
# Debian's notices refer to these for the full texts.
install(FILES /usr/share/common-licenses/Apache-2.0 /usr/share/common-licenses/LGPL-2.1
              /usr/share/common-licenses/GPL-3 DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences OPTIONAL)

set(CPACK_GENERATOR TGZ)
if(LINUX)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_VENDOR hlsl2x)
set(CPACK_PACKAGE_CONTACT hlsl2x)
set(CPACK_PACKAGE_DESCRIPTION "Compiles HLSL with Direct3D's meaning for Vulkan, OpenGL, Metal and Direct3D 12.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
