voxscope_add_tests(library voxscope_library voxscope_gpu ${CMAKE_DL_LIBS})
string(COMPARE NOTEQUAL "${VOXSCOPE_SANITIZE}" "" sanitized)
target_compile_definitions(voxscope-library-tests PRIVATE
  VOXSCOPE_CMAKE="${CMAKE_COMMAND}" VOXSCOPE_SANITIZED=${sanitized})

# Its test builds the example on its own. This target gives editors and clang-tidy its flags.
add_library(voxscope_c_example OBJECT ${PROJECT_SOURCE_DIR}/examples/c/track_square.c)
target_link_libraries(voxscope_c_example PRIVATE voxscope_library)
