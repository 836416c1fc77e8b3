voxscope_add_tests(library voxscope_library voxscope_gpu)
string(COMPARE NOTEQUAL "${VOXSCOPE_SANITIZE}" "" sanitized)
target_compile_definitions(voxscope-library-tests PRIVATE
  VOXSCOPE_CMAKE="${CMAKE_COMMAND}" VOXSCOPE_SANITIZED=${sanitized})
