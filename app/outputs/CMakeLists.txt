find_package(OpenCVModules REQUIRED COMPONENTS core imgcodecs imgproc)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswscale)

voxscope_layer(voxscope_outputs)
target_link_libraries(voxscope_outputs
  PUBLIC voxscope_export voxscope_sources PRIVATE PkgConfig::LIBAV OpenCV::core OpenCV::imgcodecs OpenCV::imgproc)
