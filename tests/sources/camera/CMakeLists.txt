# A pretend driver with the habits of real cameras, which needs no virtual machine.
target_sources(voxscope-sources-tests PRIVATE
  motion_jpeg_test.cpp pretend_camera.cpp pretend_driver_test.cpp pretend_pixels_test.cpp)
target_link_options(voxscope-sources-tests PRIVATE LINKER:--wrap=open,--wrap=ioctl)

# These run inside a virtual machine with the kernel's V4L2 test driver. Booting is slow, so they are
# one CTest test, and sanitized builds leave it out.
add_executable(voxscope-camera-tests camera_test.cpp loopback_test.cpp)
target_link_libraries(voxscope-camera-tests PRIVATE voxscope_outputs voxscope_test_support GTest::gtest_main
  OpenCV::core OpenCV::imgcodecs)
add_dependencies(voxscope-camera-tests voxscope)

add_test(NAME camera WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  COMMAND ${PROJECT_SOURCE_DIR}/scripts/with-virtual-webcam ./voxscope-camera-tests)
set_tests_properties(camera PROPERTIES LABELS camera TIMEOUT 1200 SKIP_RETURN_CODE 77 RUN_SERIAL ON ENVIRONMENT TIMEOUT=900)
if(VOXSCOPE_SANITIZE)
  set_tests_properties(camera PROPERTIES DISABLED ON)
endif()
