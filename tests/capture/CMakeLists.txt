find_package(OpenCVModules REQUIRED COMPONENTS core imgcodecs imgproc videoio)
voxscope_add_tests(capture voxscope_capture OpenCV::core OpenCV::imgcodecs OpenCV::imgproc OpenCV::videoio)

add_subdirectory(camera)
