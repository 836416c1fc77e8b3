find_package(GTest REQUIRED)
include(GoogleTest)

# Test code gains nothing from heavy optimisation, which would double its build time.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O1>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(voxscope_test_support STATIC ${support_sources})
target_include_directories(voxscope_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxscope_test_support PUBLIC voxscope_core GTest::gmock GTest::gtest)

# Builds the calling folder's sources as voxscope-NAME-tests, linked to the libraries that follow.
function(voxscope_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(voxscope-${name}-tests ${sources})
  target_link_libraries(voxscope-${name}-tests PRIVATE voxscope_test_support GTest::gtest_main ${ARGN})
  add_dependencies(voxscope-${name}-tests voxscope-models)
  gtest_discover_tests(voxscope-${name}-tests
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES LABELS ${name} TIMEOUT 900)
endfunction()

# Debian's own Python has its OpenCV. A conda environment's comes first where one is active.
find_program(VOXSCOPE_PYTHON python3 HINTS ENV CONDA_PREFIX /usr PATH_SUFFIXES bin REQUIRED)

add_subdirectory(gpu)
add_subdirectory(formats)
add_subdirectory(sources)
add_subdirectory(engine)
add_subdirectory(answers)
add_subdirectory(commands)
add_subdirectory(library)
add_subdirectory(python)
add_subdirectory(window)
add_subdirectory(compatibility)
add_subdirectory(install)
