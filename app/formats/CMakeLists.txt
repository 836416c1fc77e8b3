find_package(ZLIB REQUIRED)
if(SKBUILD)
  # The library reads no pictures or volumes.
  voxscope_layer(voxscope_formats EXCLUDE "/(tiff|fits|stack_|decompressor|nrrd_read|volume_file)[^/]*$")
  target_link_libraries(voxscope_formats PUBLIC voxscope_core PRIVATE ZLIB::ZLIB)
  return()
endif()

find_package(BZip2 REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(pugixml REQUIRED)
find_package(TIFF 4.5 REQUIRED)

voxscope_layer(voxscope_formats)
target_link_libraries(voxscope_formats PUBLIC voxscope_core
  PRIVATE BZip2::BZip2 nlohmann_json::nlohmann_json pugixml::pugixml TIFF::TIFF ZLIB::ZLIB)
