# The person models: fetched beside the program while it compiles, and installed with it or the Python package.

set(models ${PROJECT_BINARY_DIR}/models)
add_custom_command(OUTPUT ${models}/LICENSE
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${models} -DPYTHON=${Python_EXECUTABLE}
    -P ${CMAKE_CURRENT_LIST_DIR}/fetch-models.cmake
  DEPENDS ${CMAKE_CURRENT_LIST_DIR}/fetch-models.cmake
  COMMENT "Fetching the person models" VERBATIM)
add_custom_target(voxscope-models ALL DEPENDS ${models}/LICENSE)

if(SKBUILD)
  install(DIRECTORY ${models} DESTINATION voxscope OPTIONAL)
else()
  install(DIRECTORY ${models} DESTINATION share/voxscope OPTIONAL COMPONENT library)
endif()
