#include <zlib.h>

#include <sstream>

#include "app/formats/world_file.hpp"
#include "tests/fuzz/fuzz.hpp"

void voxscope::fuzz::try_input(std::string_view bytes) {
  // The checksum is made right, or next to no mutation would be accepted.
  std::string file(bytes.substr(0, bytes.size() - lesser<std::size_t>(bytes.size(), 4)));
  const u32 sum = crc32_z(0, reinterpret_cast<const Bytef*>(file.data()), file.size());
  file.append(reinterpret_cast<const char*>(&sum), sizeof sum);
  std::istringstream stream(file);
  const Scan scan = parse_world(stream, "fuzz.vxworld");
  require(scan.voxel_m > 0 && !scan.blocks.empty() && scan.earlier_poses == scan.path.size());
  for (const auto& block : scan.blocks) {
    require(block->places.size() == BrickBlock::kBricks || block == scan.blocks.back());
    require(block->voxels.size() == block->places.size() * BrickBlock::kVoxelsPerBrick);
  }
}
