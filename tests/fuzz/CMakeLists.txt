# A project of its own, because libFuzzer needs clang and every parser built with its coverage.
cmake_minimum_required(VERSION 3.25)
project(voxscope_fuzz LANGUAGES CXX)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(VOXSCOPE_CUDA OFF)
include(${root}/cmake/Compilers.cmake)
include(${root}/cmake/Layers.cmake)

set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g")
add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)

find_package(fmt REQUIRED)
add_library(voxscope_core STATIC ${root}/core/frame.cpp ${root}/core/text.cpp ${root}/core/volume.cpp)
target_include_directories(voxscope_core PUBLIC ${root})
target_link_libraries(voxscope_core PUBLIC fmt::fmt)
add_subdirectory(${root}/app/formats formats)

foreach(format curve nrrd tiff vox)
  add_executable(fuzz-${format} ${format}_fuzz.cpp entry.cpp)
  target_link_libraries(fuzz-${format} PRIVATE voxscope_formats)
endforeach()
