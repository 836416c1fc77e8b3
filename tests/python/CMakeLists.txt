# The package as pip lays it out, made of links into the checkout and the build.
set(package ${PROJECT_BINARY_DIR}/python/voxscope)
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/python/voxscope/*.py)
foreach(file ${modules} ${PROJECT_SOURCE_DIR}/assets/presets ${PROJECT_BINARY_DIR}/libvoxscope.so)
  cmake_path(GET file FILENAME name)
  file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

# Python cannot load a library that was built with sanitizers.
if(VOXSCOPE_SANITIZE)
  return()
endif()
foreach(part labels engine gpu)
  add_test(NAME Python.${part} COMMAND ${VOXSCOPE_PYTHON} -B -m unittest test_${part}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(Python.${part} PROPERTIES LABELS python SKIP_REGULAR_EXPRESSION "OK \\(skipped"
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;VOXSCOPE=$<TARGET_FILE:voxscope>")
endforeach()
