target_link_libraries(${tests} PRIVATE ${CMAKE_DL_LIBS})
