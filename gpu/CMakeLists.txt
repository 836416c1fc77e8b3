# The backends and the pipeline. It needs no OpenCV, GLFW or ImGui.
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)
if(VOXSCOPE_HAS_CUDA)
  # Many points lie on a voxel's very edge, where a fused multiply-add would round them to another side than a CPU.
  set_source_files_properties(depth/depth.cu scenes/points/points.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  voxscope_layer(voxscope_gpu)
  target_link_libraries(voxscope_gpu PUBLIC CUDA::cudart_static)
else()
  voxscope_layer(voxscope_gpu EXCLUDE /gpu/device/cuda/)
  set_property(SOURCE device/optional_cuda.cpp PROPERTY COMPILE_DEFINITIONS "VOXSCOPE_WHY_NO_CUDA=\"${VOXSCOPE_WHY_NO_CUDA}\"")
endif()
target_compile_definitions(voxscope_gpu PUBLIC VOXSCOPE_HAS_CUDA=$<BOOL:${VOXSCOPE_HAS_CUDA}>)
target_link_libraries(voxscope_gpu PUBLIC voxscope_core PRIVATE TBB::tbb ZLIB::ZLIB ${CMAKE_DL_LIBS})
voxscope_use_tflite_schema(voxscope_gpu)
target_compile_options(voxscope_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  # Bit counts and byte shuffles, which every x86-64 processor has had since 2011.
  target_compile_options(voxscope_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-march=x86-64-v2>)
  # The networks' AVX2 vectors are passed only to functions that are inlined, so no ABI applies to them.
  target_compile_options(voxscope_gpu PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)
endif()
