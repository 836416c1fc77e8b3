add_executable(voxscope-released-caller caller.c)
target_include_directories(voxscope-released-caller BEFORE PRIVATE 0.2.0)
target_link_libraries(voxscope-released-caller PRIVATE voxscope_library)

add_test(NAME compatibility COMMAND ${VOXSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check.py
  $<TARGET_FILE:voxscope> $<TARGET_FILE:voxscope-released-caller>)
set_tests_properties(compatibility PROPERTIES LABELS compatibility)
