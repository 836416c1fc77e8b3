find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenCVModules REQUIRED COMPONENTS core imgproc imgcodecs)

add_executable(voxscope-bench main.cpp inputs.cpp results.cpp cpu_bench.cpp)
target_link_libraries(voxscope-bench PRIVATE
  voxscope_engine CLI11::CLI11 nlohmann_json::nlohmann_json OpenCV::core OpenCV::imgproc OpenCV::imgcodecs)
target_include_directories(voxscope-bench PRIVATE ${PROJECT_SOURCE_DIR})
add_dependencies(voxscope-bench voxscope-models)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

if(NOT VOXSCOPE_HAS_CUDA)
  return()
endif()
target_sources(voxscope-bench PRIVATE ceiling.cu gpu_timer.cpp
  label_bench.cpp objects_bench.cpp voxel_bench.cpp oct_bench.cpp frame_bench.cpp depth_bench.cpp network_bench.cpp
  people_bench.cpp jpeg_bench.cpp)
find_package(JPEG REQUIRED)
target_link_libraries(voxscope-bench PRIVATE voxscope_sources JPEG::JPEG)
# Where tests/support/cufft.hpp finds its library.
set_property(TARGET voxscope-bench APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})

# Each peer is optional. CMAKE_PREFIX_PATH may name a conda environment that has NPP.
set(conda_target targets/x86_64-linux)
find_path(NPP_INCLUDE_DIR nppi.h HINTS ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES ${conda_target}/include)
foreach(part nppidei nppif nppc)
  find_library(NPP_${part}_LIBRARY ${part}_static HINTS ${CUDAToolkit_LIBRARY_DIR} PATH_SUFFIXES ${conda_target}/lib)
  list(APPEND npp_libraries ${NPP_${part}_LIBRARY})
endforeach()
set(has_npp 0)
if(NPP_INCLUDE_DIR AND NOT npp_libraries MATCHES NOTFOUND)
  set(has_npp 1)
  target_sources(voxscope-bench PRIVATE peers/npp.cpp)
  target_include_directories(voxscope-bench SYSTEM PRIVATE ${NPP_INCLUDE_DIR})
  target_link_libraries(voxscope-bench PRIVATE ${npp_libraries} $<TARGET_NAME_IF_EXISTS:CUDA::culibos>)
endif()

find_path(NANOVDB_INCLUDE_DIR nanovdb/util/GridBuilder.h)
if(NANOVDB_INCLUDE_DIR)
  # CMake looks in /usr/include even for a compiler that does not, such as conda's.
  include(CheckIncludeFileCXX)
  set(CMAKE_REQUIRED_INCLUDES ${NANOVDB_INCLUDE_DIR})
  check_include_file_cxx(nanovdb/util/GridBuilder.h NANOVDB_COMPILES)
endif()
if(NANOVDB_COMPILES)
  target_sources(voxscope-bench PRIVATE peers/nanovdb_grid.cpp peers/nanovdb_rays.cu)
  target_include_directories(voxscope-bench SYSTEM PRIVATE ${NANOVDB_INCLUDE_DIR})
endif()

target_compile_definitions(voxscope-bench PRIVATE
  VOXSCOPE_HAS_NPP=${has_npp} VOXSCOPE_HAS_NANOVDB=$<BOOL:${NANOVDB_COMPILES}>)
