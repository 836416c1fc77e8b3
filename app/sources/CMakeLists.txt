find_package(OpenCVModules REQUIRED COMPONENTS core imgcodecs imgproc videoio)
find_package(JPEG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBAV REQUIRED IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswscale)
pkg_check_modules(LIBHEIF REQUIRED IMPORTED_TARGET libheif)
pkg_check_modules(OPENEXR REQUIRED IMPORTED_TARGET OpenEXR>=3)

voxscope_layer(voxscope_sources)
target_link_libraries(voxscope_sources
  PUBLIC voxscope_core voxscope_formats Threads::Threads
  PRIVATE voxscope_gpu JPEG::JPEG PkgConfig::LIBAV PkgConfig::LIBHEIF PkgConfig::OPENEXR
          OpenCV::core OpenCV::imgcodecs OpenCV::imgproc OpenCV::videoio)
