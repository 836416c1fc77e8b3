find_package(BZip2 REQUIRED)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)

voxscope_layer(voxscope_formats)
target_link_libraries(voxscope_formats PUBLIC voxscope_core PRIVATE BZip2::BZip2 TIFF::TIFF ZLIB::ZLIB)
