add_executable(voxscope-released-caller caller.c)
target_include_directories(voxscope-released-caller BEFORE PRIVATE 0.2.0)
target_link_libraries(voxscope-released-caller PRIVATE voxscope_library)

add_executable(voxscope-released-array-caller array_caller.c)
target_include_directories(voxscope-released-array-caller BEFORE PRIVATE 0.3.0)
target_link_libraries(voxscope-released-array-caller PRIVATE voxscope_library)

set(check ${VOXSCOPE_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/check.py)
add_test(NAME compatibility.0.2.0
  COMMAND ${check} 0.2.0 $<TARGET_FILE:voxscope> --caller $<TARGET_FILE:voxscope-released-caller>)
add_test(NAME compatibility.0.3.0 COMMAND ${check} 0.3.0 $<TARGET_FILE:voxscope>)
add_test(NAME compatibility.arrays COMMAND voxscope-released-array-caller)
set_tests_properties(compatibility.0.2.0 compatibility.0.3.0 compatibility.arrays PROPERTIES LABELS compatibility)
