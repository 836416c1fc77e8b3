add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-install ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
set_tests_properties(install PROPERTIES LABELS install)

add_test(NAME machines COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-machines ${PROJECT_SOURCE_DIR} ${CMAKE_COMMAND})
set_tests_properties(machines PROPERTIES LABELS install)

add_test(NAME models
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-models ${CMAKE_COMMAND} ${PROJECT_SOURCE_DIR}/cmake/fetch-models.cmake)
set_tests_properties(models PROPERTIES LABELS install SKIP_RETURN_CODE 77)
