find_package(OpenCVModules REQUIRED COMPONENTS core imgproc)
voxscope_layer(voxscope_setup)
target_link_libraries(voxscope_setup PUBLIC voxscope_calibration voxscope_outputs
  PRIVATE OpenCV::core OpenCV::imgproc)
