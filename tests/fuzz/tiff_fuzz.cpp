#include <sys/mman.h>
#include <unistd.h>

#include <string>
#include <utility>

#include "app/formats/tiff.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) {
  static const int kFile = memfd_create("fuzz.tif", 0);
  require(ftruncate(kFile, 0) == 0 &&
          std::cmp_equal(pwrite(kFile, bytes.data(), bytes.size(), 0), bytes.size()));
  TiffReader reader("/proc/self/fd/" + std::to_string(kFile));
  const TiffReader::Page page = reader.page(0);
  // Large pages take the same paths, and would slow the search.
  if (page.size.area() > 1 << 16) return;
  const std::size_t pitch = static_cast<std::size_t>(page.size.width) * bytes_per_pixel(page.format);
  std::vector<std::byte> pixels(pitch * page.size.height);
  reader.read_page(0, pixels.data(), pitch);
  require_whole(reader.read_stack());
}
