find_package(OpenCVModules REQUIRED COMPONENTS core imgcodecs imgproc videoio)
voxscope_add_tests(sources voxscope_outputs OpenCV::core OpenCV::imgcodecs OpenCV::imgproc OpenCV::videoio)

add_subdirectory(camera)
