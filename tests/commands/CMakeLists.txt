find_package(OpenCVModules REQUIRED COMPONENTS core imgproc imgcodecs)

voxscope_add_tests(commands voxscope_commands OpenCV::core OpenCV::imgproc OpenCV::imgcodecs)
add_dependencies(voxscope-commands-tests voxscope)
target_compile_definitions(voxscope-commands-tests PRIVATE
  VOXSCOPE_CXX="${CMAKE_CXX_COMPILER}" VOXSCOPE_OPENCV_HEADERS="${OpenCVModules_INCLUDE_DIR}"
  VOXSCOPE_OPENCV_LIBRARIES="$<TARGET_FILE:OpenCV::imgproc> $<TARGET_FILE:OpenCV::core>")
