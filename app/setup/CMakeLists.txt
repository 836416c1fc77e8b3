find_package(OpenCVModules REQUIRED COMPONENTS core imgproc objdetect)
# Debian and conda both keep the cascades in share/opencv4, beside include/opencv4.
string(REGEX REPLACE "/include/(opencv[0-9]+)/?$" "/share/\\1" opencv_share ${OpenCVModules_INCLUDE_DIR})
set(VOXSCOPE_FACE_CASCADE ${opencv_share}/haarcascades/haarcascade_frontalface_alt2.xml
  CACHE FILEPATH "Where the program looks for OpenCV's face cascade")

voxscope_layer(voxscope_setup)
target_link_libraries(voxscope_setup PUBLIC voxscope_calibration voxscope_outputs
  PRIVATE OpenCV::core OpenCV::imgproc OpenCV::objdetect)
set_source_files_properties(face_finder.cpp
  PROPERTIES COMPILE_DEFINITIONS VOXSCOPE_FACE_CASCADE="${VOXSCOPE_FACE_CASCADE}")
