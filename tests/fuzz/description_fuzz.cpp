#include <tiffio.h>

#include <array>

#include "tests/fuzz/stack.hpp"

// The input is the description of a sound TIFF of six pages, so that no change to it breaks the file.
void voxscope::fuzz::try_input(std::string_view bytes) {
  const std::string file = file_with("");
  TIFF* tiff = TIFFOpen(file.c_str(), "w");
  TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, std::string(bytes).c_str());
  for (int page = 0; page < 6; ++page) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 2);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 2);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 16);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    std::array<u16, 4> pixels{};
    require(TIFFWriteEncodedStrip(tiff, 0, pixels.data(), sizeof pixels) > 0 &&
            TIFFWriteDirectory(tiff) != 0);
  }
  TIFFClose(tiff);
  try_stack(file);
}
