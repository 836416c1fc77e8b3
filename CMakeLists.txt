cmake_minimum_required(VERSION 3.25)
project(voxscope VERSION 0.3.0 DESCRIPTION "A live 3D scope for cameras" LANGUAGES C CXX)

option(VOXSCOPE_CUDA "Build the CUDA backend where nvcc is found" ON)
option(VOXSCOPE_TESTS "Build the tests and the benchmark" ON)
option(VOXSCOPE_WERROR "Treat compiler warnings as errors" OFF)
set(VOXSCOPE_SANITIZE "" CACHE STRING "Host sanitizers, as -fsanitize= takes them")

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Compilers)
include(Layers)

find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_subdirectory(core)
add_subdirectory(gpu)
# pip builds the library alone, and so needs nothing of the window, the sources or the tests.
if(SKBUILD)
  foreach(layer formats tracking engine library)
    add_subdirectory(app/${layer})
  endforeach()
  return()
endif()
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)

if(VOXSCOPE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
