find_package(OpenCVModules REQUIRED COMPONENTS core imgcodecs imgproc videoio)
find_package(JPEG REQUIRED)
voxscope_add_tests(sources voxscope_outputs JPEG::JPEG
  OpenCV::core OpenCV::imgcodecs OpenCV::imgproc OpenCV::videoio)

add_subdirectory(camera)
