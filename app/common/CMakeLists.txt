find_package(OpenCVModules REQUIRED COMPONENTS calib3d core imgproc objdetect)
find_package(PkgConfig REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)
# Debian and conda both keep the cascades in share/opencv4, beside include/opencv4.
string(REGEX REPLACE "/include/(opencv[0-9]+)/?$" "/share/\\1" opencv_share ${OpenCVModules_INCLUDE_DIR})
set(VOXSCOPE_FACE_CASCADE ${opencv_share}/haarcascades/haarcascade_frontalface_alt2.xml
  CACHE FILEPATH "Where the program looks for OpenCV's face cascade")

voxscope_layer(voxscope_common)
target_link_libraries(voxscope_common PUBLIC voxscope_outputs
  PRIVATE OpenCV::calib3d OpenCV::core OpenCV::imgproc OpenCV::objdetect PkgConfig::YAML)
set_source_files_properties(face_finder.cpp
  PROPERTIES COMPILE_DEFINITIONS VOXSCOPE_FACE_CASCADE="${VOXSCOPE_FACE_CASCADE}")
