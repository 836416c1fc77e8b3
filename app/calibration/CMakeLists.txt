find_package(OpenCVModules REQUIRED COMPONENTS calib3d core imgproc)
find_package(PkgConfig REQUIRED)
find_package(pugixml REQUIRED)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-cpp)

voxscope_layer(voxscope_calibration)
target_link_libraries(voxscope_calibration PUBLIC voxscope_sources
  PRIVATE voxscope_gpu OpenCV::calib3d OpenCV::core OpenCV::imgproc PkgConfig::YAML pugixml::pugixml)
