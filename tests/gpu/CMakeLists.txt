find_package(TBB REQUIRED)
voxscope_add_tests(gpu voxscope_gpu TBB::tbb)
set_property(SOURCE networks_test.cpp PROPERTY COMPILE_DEFINITIONS VOXSCOPE_PYTHON="${VOXSCOPE_PYTHON}")

# Where tests/support/cufft.hpp finds its library.
set_property(TARGET voxscope-gpu-tests APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
