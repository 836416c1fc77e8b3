# Plain values and their rules. This is all that ui/ may use.
voxscope_sources(core_sources core)
add_library(voxscope_core STATIC ${core_sources})
target_include_directories(voxscope_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(voxscope_core PUBLIC fmt::fmt)
if(fmt_VERSION VERSION_GREATER_EQUAL 12)
  # fmt::format has left fmt/core.h, which in older versions compiles much faster than fmt/format.h.
  target_compile_definitions(voxscope_core PUBLIC FMT_DEPRECATED_HEAVY_CORE)
endif()
set_source_files_properties(core/problem_log.cpp PROPERTIES COMPILE_DEFINITIONS VOXSCOPE_VERSION="${PROJECT_VERSION}")

# The backends and the pipeline. It needs no OpenCV, GLFW or ImGui.
find_package(TBB REQUIRED)
voxscope_sources(gpu_sources . device oct channels labeling voxels raycast reference)
add_library(voxscope_gpu STATIC ${gpu_sources})
target_compile_definitions(voxscope_gpu PUBLIC VOXSCOPE_HAS_CUDA=$<BOOL:${VOXSCOPE_HAS_CUDA}>)
target_link_libraries(voxscope_gpu PUBLIC voxscope_core PRIVATE TBB::tbb)
target_compile_options(voxscope_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Bit counts and byte shuffles, which every x86-64 processor has had since 2011.
  target_compile_options(voxscope_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
endif()

if(VOXSCOPE_HAS_CUDA)
  voxscope_sources(cuda_sources device/cuda)
  target_sources(voxscope_gpu PRIVATE ${cuda_sources})
  target_link_libraries(voxscope_gpu PUBLIC CUDA::cudart_static)
endif()
