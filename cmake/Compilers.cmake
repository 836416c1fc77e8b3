# Languages, warnings and sanitizers, shared by every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${VOXSCOPE_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(SKBUILD OR NOT VOXSCOPE_TESTS)
  # A build that is only to be used compiles each library as one file, and so reads each header once.
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
  # GCC then takes a source for a header.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")

include(${CMAKE_CURRENT_LIST_DIR}/ChooseCuda.cmake)
if(VOXSCOPE_HAS_CUDA)
  enable_language(CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  # Debian 12's CMake 3.25.1 is one patch release short of knowing this flag.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  # For profilers and compute-sanitizer.
  set(line_numbers $<$<NOT:$<BOOL:${CMAKE_UNITY_BUILD}>>:-lineinfo>)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;${line_numbers};-Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers>")
  if(CUDAToolkit_VERSION_MAJOR EQUAL 12)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Wno-deprecated-gpu-targets>)
  endif()
endif()

if(VOXSCOPE_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=${VOXSCOPE_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
  # One flag each, since a generator expression splits its text at commas.
  string(REPLACE "," ";" sanitizers ${VOXSCOPE_SANITIZE})
  foreach(sanitizer IN LISTS sanitizers)
    add_link_options($<HOST_LINK:-fsanitize=${sanitizer}>)
  endforeach()
endif()
