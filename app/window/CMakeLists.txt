find_package(OpenCVModules REQUIRED COMPONENTS core highgui imgproc)

voxscope_layer(voxscope_window)
target_link_libraries(voxscope_window
  PUBLIC voxscope_setup voxscope_ui PRIVATE OpenCV::core OpenCV::highgui OpenCV::imgproc)
target_compile_options(voxscope_window PRIVATE -O1)
