find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
target_link_libraries(${tests} PRIVATE OpenGL::OpenGL OpenGL::EGL)
