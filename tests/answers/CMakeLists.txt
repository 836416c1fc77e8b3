foreach(part adapting calibration manual masks measurements meshes metres pairs sending summaries volumes)
  add_test(NAME Answers.${part} COMMAND ${VOXSCOPE_PYTHON} -B -m unittest test_${part}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Answers.${part} PROPERTIES LABELS answers ENVIRONMENT VOXSCOPE=$<TARGET_FILE:voxscope>)
endforeach()
