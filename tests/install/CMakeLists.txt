add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES LABELS install)
