voxscope_add_tests(gpu voxscope_gpu)

# Where tests/support/cufft.hpp finds its library.
set_property(TARGET voxscope-gpu-tests APPEND PROPERTY BUILD_RPATH ${CUDAToolkit_LIBRARY_DIR})
