find_package(BZip2 REQUIRED)
find_package(TIFF REQUIRED)
find_package(ZLIB REQUIRED)

voxscope_add_tests(formats voxscope_formats BZip2::BZip2 TIFF::TIFF ZLIB::ZLIB)
