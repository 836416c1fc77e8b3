#include "app/formats/world_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "app/formats/file_format.hpp"
#include "app/formats/input_file.hpp"
#include "app/formats/output_file.hpp"

namespace voxscope {
namespace {

constexpr std::array<char, 8> kWorldMagic{'V', 'X', 'W', 'O', 'R', 'L', 'D', '\n'};
constexpr u32 kWorldVersion = 1;

// The records of version 1, which have no padding.

struct WorldHeader {
  enum Flag : u32 { HasColours = 1, IsApproximate = 2 };

  double voxel_m;
  Vec3<double> origin;
  u32 fused_frames, clipped_frames;
  Vec2f focal, centre;
  Size2 size;
  u32 flags, poses, keyframes, bricks;
};

struct PoseRecord {
  double time_s;
  Vec3<double> position;
  Vec3f axis;
  float scalar;
};

struct KeyframeRecord {
  Pose pose;
  Size2 size;
};

static_assert(sizeof(WorldHeader) == 80 && sizeof(PoseRecord) == 48 && sizeof(KeyframeRecord) == 36);

template <class T, std::size_t kCount>
u32 checksum_with(u32 sum, std::span<T, kCount> values) {
  return values.empty() ? sum
                        : crc32_z(sum, reinterpret_cast<const Bytef*>(values.data()), values.size_bytes());
}

template <class T>
bool lies_within(Vec3<T> at, double reach) {
  const auto [x, y, z] = at.template as<double>();
  return std::abs(x) < reach && std::abs(y) < reach && std::abs(z) < reach;
}

bool is_rotation(Vec3f axis, float scalar) { return std::abs(dot(axis, axis) + scalar * scalar - 1) < 0.01F; }

/// Reads record by record, so that it takes no more memory than the file has bytes.
class WorldReader {
 public:
  WorldReader(std::istream& stream, const std::string& source) : stream_(stream), source_(source) {}

  template <class T>
  void fill(std::span<T> values) {
    stream_.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(values.size_bytes()));
    require(stream_.good(), "it ends early");
    sum_ = checksum_with(sum_, values);
  }
  template <class T>
  T next() {
    T value{};
    fill(std::span(&value, 1));
    return value;
  }
  void require(bool condition, std::string_view cause) const {
    if (!condition)
      throw Error(fmt::format("{}: the saved world is damaged: {}; use another copy", source_, cause));
  }
  u32 checksum() const { return sum_; }

 private:
  std::istream& stream_;
  const std::string& source_;
  u32 sum_ = 0;
};

constexpr double kFarthestSavedVoxel = 1.3e8;

Keyframe next_keyframe(WorldReader& reader) {
  constexpr Range<int> kSides{0, 320};
  const auto [pose, size] = reader.next<KeyframeRecord>();
  reader.require(kSides.contains(size.width) && kSides.contains(size.height) &&
                     is_rotation(pose.axis, pose.scalar) && lies_within(pose.position, kFarthestSavedVoxel),
                 "a keyframe makes no sense");
  HostImage<Vec2f> image(size);
  reader.fill(std::span(image.pixels));
  return {pose, 0, std::make_shared<const HostImage<Vec2f>>(std::move(image))};
}

std::shared_ptr<const BrickBlock> next_block(WorldReader& reader, std::size_t bricks) {
  BrickBlock block{std::vector<Vec3i>(bricks), std::vector<u64>(bricks * BrickBlock::kVoxelsPerBrick)};
  reader.fill(std::span(block.places));
  reader.fill(std::span(block.voxels));
  reader.require(
      std::ranges::all_of(block.places, [](Vec3i at) { return lies_within(at, kFarthestSavedVoxel / 8); }),
      "a brick lies out of reach");
  return std::make_shared<const BrickBlock>(std::move(block));
}

}  // namespace

bool is_world_file(const std::filesystem::path& file) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && format_of(file).kind == FileKind::World;
}

Scan parse_world(std::istream& stream, const std::string& source) {
  constexpr double kFarthestMetres = 1e39;
  constexpr u32 kMostBricks = (1U << 22) - 1;
  WorldReader reader(stream, source);
  if (reader.next<std::array<char, 8>>() != kWorldMagic) throw Error(source + ": this is no saved world");
  if (const auto version = reader.next<u32>(); version != kWorldVersion) {
    throw Error(
        fmt::format("{}: the saved world is of version {}, and this voxscope reads version {}; update it",
                    source, version, kWorldVersion));
  }
  const auto header = reader.next<WorldHeader>();
  const auto& [voxel_m, origin, fused, clipped, focal, centre, size, flags, poses, keyframes, bricks] =
      header;
  reader.require(Range<double>{1e-5, 1e3}.contains(voxel_m) && lies_within(origin, kFarthestMetres) &&
                     Range<int>{1, 65536}.contains(size.width) &&
                     Range<int>{1, 65536}.contains(size.height) && bricks > 0 && bricks <= kMostBricks,
                 "its header makes no sense");
  Scan scan{.voxel_m = voxel_m,
            .origin = origin,
            .camera = {focal.x, focal.y, centre.x, centre.y},
            .size = size,
            .has_colours = (flags & WorldHeader::HasColours) != 0,
            .is_approximate = (flags & WorldHeader::IsApproximate) != 0,
            .earlier_poses = poses,
            .report = {.fused_frames = fused, .clipped_frames = clipped}};
  while (scan.path.size() < poses) {
    const auto [time_s, position, axis, scalar] = reader.next<PoseRecord>();
    reader.require(
        std::isfinite(time_s) && lies_within(position, kFarthestMetres) && is_rotation(axis, scalar),
        "a pose makes no sense");
    scan.path.push_back({time_s, {{axis, scalar, {}}, position}});
  }
  while (scan.keyframes.size() < keyframes) scan.keyframes.push_back(next_keyframe(reader));
  for (u32 first = 0; first < bricks; first += BrickBlock::kBricks)
    scan.blocks.push_back(next_block(reader, lesser(bricks - first, BrickBlock::kBricks)));
  const u32 checksum = reader.checksum();
  reader.require(reader.next<u32>() == checksum, "its checksum is wrong");
  reader.require(stream.peek() == std::istream::traits_type::eof(), "something follows its end");
  return scan;
}

Scan read_world(const std::filesystem::path& file) {
  std::ifstream stream = open_input(file);
  return parse_world(stream, file.string());
}

void write_world(const std::filesystem::path& file, const Scan& scan) {
  if (scan.blocks.empty())
    throw Error(file.string() + ": there is no world to save, since nothing has been scanned");
  OutputFile output(file);
  u32 sum = 0;
  const auto put_all = [&](const auto& values) {
    output.write(std::as_bytes(std::span(values)));
    sum = checksum_with(sum, std::span(values));
  };
  const auto put = [&](const auto& value) { put_all(std::array{value}); };
  const auto count = [](auto number) { return static_cast<u32>(number); };
  put_all(kWorldMagic);
  put(kWorldVersion);
  put(WorldHeader{scan.voxel_m,
                  scan.origin,
                  count(scan.report.fused_frames),
                  count(scan.report.clipped_frames),
                  {scan.camera.fx, scan.camera.fy},
                  {scan.camera.cx, scan.camera.cy},
                  scan.size,
                  (scan.has_colours ? u32{WorldHeader::HasColours} : 0) |
                      (scan.is_approximate ? u32{WorldHeader::IsApproximate} : 0),
                  count(scan.path.size()),
                  count(scan.keyframes.size()),
                  count((scan.blocks.size() - 1) * BrickBlock::kBricks + scan.blocks.back()->places.size())});
  std::vector<PoseRecord> poses;
  poses.reserve(scan.path.size());
  for (const auto& [time_s, pose] : scan.path)
    poses.push_back({time_s, pose.position, pose.rotation.axis, pose.rotation.scalar});
  put_all(poses);
  for (const Keyframe& keyframe : scan.keyframes) {
    put(KeyframeRecord{keyframe.pose, keyframe.depth_and_luma->size});
    put_all(keyframe.depth_and_luma->pixels);
  }
  for (const auto& block : scan.blocks) put_all(block->places), put_all(block->voxels);
  put(sum);
  output.commit();
}

}  // namespace voxscope
